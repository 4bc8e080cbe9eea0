package sitemap

import (
	"slices"
	"strconv"
	"strings"

	"github.com/signpost/signpost/engine"
)

// scope is what the text so far has declared.
type scope struct {
	bindings    []binding
	core        string // the root element's namespace, right or wrong
	strict      bool   // a sitemap, not a feed: its namespaces are checked
	ownEntities bool   // a DOCTYPE declares entities
}

type binding struct {
	prefix, namespace string
	vocabulary        vocabulary
}

func (s *scanner) leave(element *tag) { s.bindings = s.bindings[:element.bindings] }

// resolve takes in a start tag's declarations, and finds its vocabulary.
func (s *scanner) resolve(t *tag) {
	if len(s.attributes) > 0 {
		s.declare()
	}
	var prefix string
	t.local = t.name
	if colon := strings.IndexByte(t.name, ':'); colon >= 0 {
		prefix, t.local = t.name[:colon], t.name[colon+1:]
	}
	bound := s.lookUp(prefix)
	switch {
	case bound != nil && bound.namespace != "":
		t.vocabulary = bound.vocabulary
	case prefix == "":
		t.vocabulary = coreVocabulary
		if s.strict && s.core != "" && t.depth <= 2 {
			s.misnamed(t.span, t.name, "is in no namespace, unlike the root element")
		}
	case prefix != "xml":
		t.vocabulary = vocabularyByPrefix(prefix)
		s.misnamed(t.span, prefix, "is a prefix that no xmlns attribute declares")
	}
}

func (s *scanner) lookUp(prefix string) *binding {
	for i := len(s.bindings); i > 0; i-- {
		if b := &s.bindings[i-1]; len(b.prefix) == len(prefix) && (prefix == "" || b.prefix == prefix) {
			return b
		}
	}
	return nil
}

func (s *scanner) declare() {
	for _, a := range s.attributes {
		if prefix, declares := strings.CutPrefix(a.name, "xmlns:"); declares {
			s.bind(prefix, a)
		} else if a.name == "xmlns" {
			s.bind("", a)
		}
	}
	for _, a := range s.attributes {
		if prefix, _, found := strings.Cut(a.name, ":"); found && prefix != "xmlns" && prefix != "xml" && s.lookUp(prefix) == nil {
			s.misnamed(a.span, prefix, "is a prefix that no xmlns attribute declares")
		}
	}
}

func (s *scanner) bind(prefix string, a attribute) {
	if len(s.bindings) == maxAttributes {
		s.stop(a.start, &Fault{Kind: TooLarge, Cause: "more than " + strconv.Itoa(maxAttributes) + " namespaces are declared"})
	}
	s.bindings = append(s.bindings, binding{prefix, a.value, s.vocabularyOf(prefix, a.value)})
}

// vocabularyOf also knows an extension by a namespace that is nearly right, or by its usual prefix.
func (s *scanner) vocabularyOf(prefix, namespace string) vocabulary {
	if namespace == sitemapNamespace || namespace == s.core {
		return coreVocabulary
	}
	for v, extension := range extensions {
		if extension.mark != "" && strings.Contains(namespace, extension.mark) {
			return vocabulary(v)
		}
	}
	return vocabularyByPrefix(prefix)
}

func vocabularyByPrefix(prefix string) vocabulary {
	for v, extension := range extensions {
		if prefix != "" && prefix == extension.prefix {
			return vocabulary(v)
		}
	}
	return foreignVocabulary
}

// adoptRoot makes the root element's namespace the core vocabulary, whatever it is.
func (s *scanner) adoptRoot(root *tag, strict bool) {
	s.strict = strict
	if bound := s.lookUp(root.prefix()); bound != nil {
		s.core = bound.namespace
	}
	for i, b := range s.bindings {
		if b.namespace == s.core {
			s.bindings[i].vocabulary = coreVocabulary
		}
	}
	if strict && s.core != sitemapNamespace {
		const cure = `the root element needs xmlns="` + sitemapNamespace + `"`
		fault := &Fault{Kind: BadNamespace, Level: Tolerated, Value: s.core, Cause: "is the wrong namespace: " + cure}
		if s.core == "" {
			fault.Cause, fault.Engines = cure, engine.All&^engine.SetOf(engine.Baidu)
		}
		s.report(root.span, fault)
	}
}

// checkExtension reports an extension's element whose namespace is only nearly right.
// A namespace that is declared but never used does no harm.
func (s *scanner) checkExtension(element *tag) {
	const googleMobile = "http://www.google.com/schemas/sitemap-mobile/1.0"
	right := extensions[element.vocabulary].namespace
	if bound := s.lookUp(element.prefix()); bound != nil && !slices.Contains([]string{"", right, googleMobile}, bound.namespace) {
		s.misnamed(element.span, bound.namespace, "is the wrong namespace, so engines ignore the element: it must be "+right)
	}
}

func (t *tag) prefix() string { return strings.TrimSuffix(t.name[:len(t.name)-len(t.local)], ":") }

func (s *scanner) misnamed(at span, value, cause string) {
	s.report(at, &Fault{Kind: BadNamespace, Level: Tolerated, Value: value, Cause: cause})
}
