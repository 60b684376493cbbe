package records

import "errors"

func startsJSON(head []byte) bool { return len(head) > 0 && head[0] == '{' }

func (f *File) openJSON(*window) error { return errors.ErrUnsupported }
