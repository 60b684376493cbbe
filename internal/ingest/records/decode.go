package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	magicLength = 512
	// minBytesForRatio is the decompressed size from which maxExpansion applies.
	minBytesForRatio = 128 << 20
	// maxZstdWindow admits what zstd --long writes.
	maxZstdWindow = 128 << 20
	// An object stored with gzip encoding may be a gzip file itself.
	maxLayers = 2
)

// maxExpansion is the highest compression ratio accepted: above that of real
// logs, and below that of a decompression bomb.
var maxExpansion = map[string]int64{"gzip": 200, "zstd": 2000}

var utf8BOM = []byte("\uFEFF")

func peek(r *bufio.Reader) ([]byte, error) {
	magic, err := r.Peek(magicLength)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return magic, err
}

func (f *File) decompress(r io.Reader, maxBytes int64) (*bufio.Reader, error) {
	compressed := &limitedReader{r: r, max: maxBytes, cancelled: f.cancelled}
	plain := bufio.NewReaderSize(compressed, 64<<10)
	for range maxLayers {
		magic, err := peek(plain)
		if err != nil {
			return nil, err
		}
		var inner io.Reader
		switch {
		case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
			f.Compression = "gzip"
			inner, err = gzip.NewReader(plain)
		case isZstd(magic):
			f.Compression = "zstd"
			inner, err = f.openZstd(plain)
		default:
			return plain, nil
		}
		if err != nil {
			return nil, damaged(f.Compression, err)
		}
		plain = bufio.NewReader(&limitedReader{r: inner, max: maxBytes, cancelled: f.cancelled, compressed: compressed, codec: f.Compression})
	}
	return plain, nil
}

// isZstd also recognises the skippable frame that pzstd starts with.
func isZstd(magic []byte) bool {
	return bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")) ||
		len(magic) >= 4 && magic[0]&0xf0 == 0x50 && string(magic[1:4]) == "\x2a\x4d\x18"
}

func (f *File) openZstd(r io.Reader) (io.Reader, error) {
	d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	f.closers = append(f.closers, d.Close)
	return d, nil
}

func damaged(codec string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: its %s data ends early", ErrCutShort, codec)
	}
	return fmt.Errorf("reading %s data: %w", codec, err)
}

// limitedReader enforces the limits on size and compression ratio.
type limitedReader struct {
	r          io.Reader
	n, max     int64
	compressed *limitedReader // the compressed stream that r comes from, if any
	codec      string
	cancelled  func() error
	err        error // stored, because bufio reports an error only once
}

func (m *limitedReader) Read(p []byte) (n int, err error) {
	if m.err = cmp.Or(m.err, m.cancelled()); m.err != nil {
		return 0, m.err
	}
	n, err = m.r.Read(p)
	m.n += int64(n)
	switch {
	case m.n > m.max:
		err = tooLarge(m.max)
	case m.compressed == nil:
	case m.n > minBytesForRatio && m.n > maxExpansion[m.codec]*m.compressed.n:
		err = fmt.Errorf("the file expands more than %d times, which is the limit; if it really is a log, decompress it first", maxExpansion[m.codec])
	case err != nil && !errors.Is(err, io.EOF):
		err = damaged(m.codec, err)
	}
	m.err = err
	return n, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("the file holds more than %d bytes once decompressed, which is the limit; split it", limit)
}

// unsupportedFormat names the format of a file that cannot be read, or returns "".
func unsupportedFormat(magic []byte) string {
	for prefix, name := range map[string]string{
		"\xd0\xcf\x11\xe0": "an Excel workbook in the old .xls format, or one with a password",
		"\xfd7zXZ":         "an xz archive",
		"BZh91AY":          "a bzip2 archive",
		"7z\xbc\xaf":       "a 7-Zip archive",
		"\x04\x22\x4d\x18": "an LZ4 archive",
		"Obj\x01":          "an Avro file",
		"ARROW1":           "an Arrow file",
		"SQLite format":    "an SQLite database",
		"<?xml":            "an XML document",
	} {
		if bytes.HasPrefix(magic, []byte(prefix)) {
			return name
		}
	}
	if len(magic) > 262 && string(magic[257:262]) == "ustar" && magic[99] == 0 {
		return "a tar archive"
	}
	return ""
}

// CheckEncoding reports whether Options.Encoding may be name.
func CheckEncoding(name string) error {
	if _, err := htmlindex.Get(name); err != nil && name != "" {
		return fmt.Errorf("%q is not an encoding such as windows-1251, shift_jis, gbk or euc-kr", name)
	}
	return nil
}

// decode lets a byte-order mark overrule the named encoding. With neither, the bytes pass as they are.
func decode(r io.Reader, name string) (io.Reader, error) {
	named := encoding.Nop
	if name != "" {
		var err error
		if named, err = htmlindex.Get(name); err != nil {
			return nil, CheckEncoding(name)
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(named.NewDecoder())), nil
}
