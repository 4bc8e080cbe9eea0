package ordered

import "testing"

func TestBatchesComeBackInOrderUntilNoMoreAreWanted(t *testing.T) {
	for _, wanted := range []int{1, 700, 1000, 2000} {
		used := 0
		q := Queue[[]int]{
			Work: func(batch *[]int) {
				for i := range *batch {
					(*batch)[i] *= 2
				}
			},
			Use: func(batch *[]int) bool {
				for _, n := range *batch {
					if n != 2*used {
						t.Fatalf("number %d is %d", used, n)
					}
					used++
					if used == wanted {
						return false
					}
				}
				*batch = (*batch)[:0]
				return true
			},
		}
		more := true
		for n := 0; n < 1000 && more; n++ {
			*q.Batch() = append(*q.Batch(), n)
			if n%7 == 0 {
				more = q.Send()
			}
		}
		more = more && q.Send() && q.Drain()
		if used != min(wanted, 1000) || more != (wanted > 1000) {
			t.Errorf("of %d wanted, used %d; more: %v", wanted, used, more)
		}
	}
}
