package sitemap

import (
	"io"

	"github.com/zeebo/xxh3"
)

// blockSize is how much of a file is gathered before it is packed or written.
const blockSize = 128 << 10

// output streams the bytes of one file. It is cheap enough for hundreds to be open at once.
type output struct {
	kind         Kind
	instructions string                    // that come before the root
	open         func() (io.Writer, error) // called for the first block
	gzip         *gzipStream               // nil for a plain file

	load load
	uses vocabularies

	w     io.Writer
	block []byte
	size  int64 // unpacked, so far
	hash  xxh3.Hasher
}

func (o *output) add(l line) error {
	o.load = o.load.plus(l.load())
	o.uses |= l.uses
	o.block = append(o.block, l.text...)
	if len(o.block) < blockSize || o.gzip != nil && o.gzip.started && len(o.block) < gzipBlockSize {
		return nil
	}
	return o.flush(false)
}

func (o *output) finish() error {
	o.block = append(o.block, o.kind.footer()...)
	err := o.flush(true)
	o.block = nil
	return err
}

func (o *output) flush(last bool) (err error) {
	if o.w == nil {
		if o.w, err = o.open(); err != nil {
			return err
		}
		declared := o.kind.vocabularies()
		if last { // a small file is known whole, and declares only what it uses
			declared = o.uses
		}
		o.block = append([]byte(o.kind.header(o.instructions, declared)), o.block...)
	}
	whole := len(o.block)
	if !last && o.gzip == nil {
		whole -= whole % blockSize // a disk's cache takes whole blocks a quarter faster
	}
	o.size += int64(whole)
	_, _ = o.hash.Write(o.block[:whole]) // never fails
	if o.gzip != nil {
		o.block, err = o.gzip.write(o.w, o.block, last)
		return err
	}
	_, err = o.w.Write(o.block[:whole])
	o.block = append(o.block[:0], o.block[whole:]...)
	return err
}
