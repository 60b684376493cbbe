package records

import (
	"errors"
	"io"
)

func (f *File) openParquet(_, _ io.Reader, _ Options) error { return errors.ErrUnsupported }
