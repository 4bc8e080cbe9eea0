package fetch

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hosts := newPacer(5)
		pace := hosts.of("a.test")
		wantWait := func(when string, want time.Duration) {
			t.Helper()
			start := time.Now()
			if err := pace.wait(t.Context()); err != nil || time.Since(start) != want {
				t.Errorf("%s: waited %v, want %v (error %v)", when, time.Since(start), want, err)
			}
		}
		wantWait("first", 0)
		wantWait("at the rate", 200*time.Millisecond)

		sent := time.Now()
		pace.slowDown(sent)
		pace.slowDown(sent)
		pace.pause(3 * time.Second)
		wantWait("after Retry-After", 3*time.Second)
		wantWait("slowed once by two answers", 400*time.Millisecond)

		for range 100 {
			pace.ease()
		}
		wantWait("the gap already set", 400*time.Millisecond)
		wantWait("recovered", 200*time.Millisecond)

		pace = hosts.of("b.test")
		wantWait("another host", 0)
	})
}
