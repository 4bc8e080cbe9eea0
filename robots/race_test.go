//go:build race

package robots_test

const raceDetector = true
