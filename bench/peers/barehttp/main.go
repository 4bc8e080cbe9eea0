// Barehttp answers every request with one file's bytes: the most that net/http can do.
//
//	barehttp ADDRESS FILE
package main

import (
	"log"
	"net/http"
	"os"
	"strconv"
)

func main() {
	body, err := os.ReadFile(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	contentType, length := []string{"text/plain; charset=utf-8"}, []string{strconv.Itoa(len(body))}
	log.Fatal(http.ListenAndServe(os.Args[1], http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, length
		_, _ = w.Write(body)
	})))
}
