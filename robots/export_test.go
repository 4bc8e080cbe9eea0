package robots

// Indexed makes a policy answer from its index, as it does once it is reused.
func Indexed(p *Policy) *Policy {
	p.index.Store(newIndex(p.rules()))
	return p
}
