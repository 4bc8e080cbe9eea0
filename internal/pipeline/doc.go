// Package pipeline takes the items of any source through the filter into sitemap files.
// The build command, the handler and the server all run it.
package pipeline
