package handlers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"sync"
)

// maxPooledBuffer is the largest buffer worth keeping for the next answer.
const maxPooledBuffer = 64 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func release(buffer *bytes.Buffer) {
	if buffer.Reset(); buffer.Cap() <= maxPooledBuffer {
		buffers.Put(buffer)
	}
}

// writeJSON sends an answer with its length, to avoid chunked encoding.
func writeJSON(w io.Writer, answer any) error {
	buffer := buffers.Get().(*bytes.Buffer)
	defer release(buffer)
	if err := json.NewEncoder(buffer).Encode(answer); err != nil {
		return err
	}
	writeBody(w, buffer.Bytes())
	return nil
}

func writeBody(w io.Writer, body []byte) {
	if response, ok := w.(http.ResponseWriter); ok {
		response.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	_, _ = w.Write(body) // It fails only if the caller has gone, and huma would panic at that.
}
