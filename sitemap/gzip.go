package sitemap

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/signpost/signpost/internal/ordered"
)

// A gzip.Writer would use one core, and a megabyte for each open child. Here each block is deflated
// by itself, on any core, and the blocks make one ordinary gzip member (RFC 1952). The bytes depend
// only on the content.

const (
	gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff" // no name, no time
	gzipLevel  = 6                                          // lower ones miss the long matches in URLs that are made of few words

	// gzipBlockSize is that of all but a file's first block. Each block starts with no history to match.
	gzipBlockSize = 2 * blockSize
)

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, gzipLevel) // fails only for a bad level
	return w
}}

// gzipStream packs one file.
type gzipStream struct {
	queue   *packQueue
	started bool
	crc     uint32
	size    uint32
}

// write takes over block, and returns an empty one to fill next. After the last, all is written.
func (g *gzipStream) write(w io.Writer, block []byte, last bool) ([]byte, error) {
	job := g.queue.newJob(w)
	block, job.plain = job.plain[:0], block
	if !g.started {
		g.started = true
		job.packed.WriteString(gzipHeader)
	}
	g.crc = crc32.Update(g.crc, crc32.IEEETable, job.plain)
	g.size += uint32(len(job.plain))
	if !last {
		job.done.Go(func() { job.pack(nil) })
		return block, g.queue.drain(ordered.Ahead())
	}
	job.pack(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, g.crc), g.size))
	return block, g.queue.drain(0)
}

// packQueue holds the blocks being packed, of all a set's files, and writes them in order.
type packQueue struct {
	jobs  []*packJob
	spare []*packJob
}

type packJob struct {
	w      io.Writer
	plain  []byte
	packed bytes.Buffer
	done   sync.WaitGroup
}

func (q *packQueue) newJob(w io.Writer) *packJob {
	job := new(packJob)
	if last := len(q.spare) - 1; last >= 0 {
		job, q.spare = q.spare[last], q.spare[:last]
	}
	job.w = w
	job.packed.Reset()
	q.jobs = append(q.jobs, job)
	return job
}

// drain writes the oldest blocks until no more than keep are waiting.
func (q *packQueue) drain(keep int) error {
	for len(q.jobs) > keep {
		job := q.jobs[0]
		job.done.Wait()
		q.jobs = q.jobs[1:]
		q.spare = append(q.spare, job)
		if _, err := job.w.Write(job.packed.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// pack deflates the block. A trailer ends the stream. Writing to memory never fails.
func (j *packJob) pack(trailer []byte) {
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&j.packed)
	_, _ = deflater.Write(j.plain)
	if trailer == nil {
		_ = deflater.Flush()
		return
	}
	_ = deflater.Close()
	j.packed.Write(trailer)
}
