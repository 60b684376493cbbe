package records

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A page is decoded whole. Writers aim for 1 MiB, or at the most 100 MB.
const (
	maxPageBytes  = 256 << 20
	maxPageValues = 1 << 25
)

// checkPages reads every page's header, because the library allocates whatever size a header states.
func checkPages(file *parquet.File, maxBytes int64) error {
	var total int64
	buffered := bufio.NewReaderSize(nil, 1024)
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			meta := &chunk.MetaData
			offset := meta.DataPageOffset
			if meta.DictionaryPageOffset != 0 {
				offset = meta.DictionaryPageOffset
			}
			for end := offset + meta.TotalCompressedSize; offset < end && meta.NumValues > 0; {
				section := io.NewSectionReader(file, offset, end-offset)
				buffered.Reset(section)
				var h format.PageHeader
				if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&h); err != nil {
					return fmt.Errorf("the Parquet file is damaged at byte %d: %w", offset, err)
				}
				if err := checkPage(&h); err != nil {
					return err
				}
				if total += int64(h.UncompressedPageSize); total > maxBytes {
					return tooLarge(maxBytes)
				}
				read, _ := section.Seek(0, io.SeekCurrent) // It cannot fail.
				offset += read - int64(buffered.Buffered()) + int64(h.CompressedPageSize)
			}
		}
	}
	return nil
}

func checkPage(h *format.PageHeader) error {
	values := max(h.DataPageHeader.V.NumValues, h.DataPageHeaderV2.V.NumValues, h.DictionaryPageHeader.V.NumValues)
	if uint32(h.UncompressedPageSize) > maxPageBytes || uint32(h.CompressedPageSize) > maxPageBytes || values > maxPageValues {
		return fmt.Errorf("a Parquet page holds more than %d bytes or %d values, which is the limit", maxPageBytes, maxPageValues)
	}
	return nil
}

// boundedCodec enforces maxPageBytes on a page whose header understates its size.
type boundedCodec struct {
	compress.Codec
	decode func(dst, src []byte) ([]byte, error)
}

func (c boundedCodec) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		// A version 2 page of nulls may have no bytes at all, which no codec accepts.
		return dst[:0], nil
	}
	return c.decode(dst[:0], src)
}

var pageZstd = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxPageBytes))
})

var boundedCodecs = []compress.Codec{
	// These two cannot expand far.
	boundedCodec{&parquet.Snappy, parquet.Snappy.Decode},
	boundedCodec{&parquet.Lz4Raw, parquet.Lz4Raw.Decode},
	boundedCodec{&parquet.Zstd, func(dst, src []byte) ([]byte, error) {
		d, err := pageZstd()
		if err != nil {
			return nil, err
		}
		return d.DecodeAll(src, dst)
	}},
	boundedCodec{&parquet.Gzip, func(dst, src []byte) ([]byte, error) {
		r, err := gzip.NewReader(bytes.NewReader(src))
		if err != nil {
			return nil, err
		}
		return readPage(dst, r)
	}},
	boundedCodec{&parquet.Brotli, func(dst, src []byte) ([]byte, error) {
		return readPage(dst, brotli.NewReader(bytes.NewReader(src)))
	}},
}

func readPage(dst []byte, r io.Reader) ([]byte, error) {
	page := bytes.NewBuffer(dst)
	n, err := page.ReadFrom(io.LimitReader(r, maxPageBytes+1))
	if n > maxPageBytes {
		err = fmt.Errorf("a page holds more than %d bytes, which is the limit", maxPageBytes)
	}
	return page.Bytes(), err
}
