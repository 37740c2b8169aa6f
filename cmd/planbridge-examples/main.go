package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/planbridge/planbridge/cmd/planbridge-examples/internal/translate"
)

const protocol = 1

// request is what a provider sends. bridge/internal/upstreamdocs declares the same.
type request struct {
	Protocol int
	Schema   json.RawMessage
	translate.Names
	Examples []string
}

// conversion is the answer for one example.
type conversion struct {
	// Code is by language. Under "sh" it has the commands that set the provider's settings.
	Code map[string]string `json:"code"`
	// Problems say why there is no code, or what it lacks.
	Problems []string `json:"problems"`
}

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, "A provider runs this by itself: pulumi-resource-NAME docs FOLDER --converter planbridge-examples")
		os.Exit(2)
	}
	answer := os.Stdout
	os.Stdout = os.Stderr // a generator may print
	if err := run(os.Stdin, answer); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(in io.Reader, out io.Writer) error {
	var req request
	if err := json.NewDecoder(in).Decode(&req); req.Protocol != protocol && req.Protocol != 0 {
		return fmt.Errorf("the provider speaks protocol %d, and this speaks %d; install the planbridge-examples of the provider's planbridge", req.Protocol, protocol)
	} else if err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	c, err := newConverter(req.Schema, req.Names)
	if err != nil {
		return fmt.Errorf("binding the package's schema: %w", err)
	}
	conversions := make([]conversion, len(req.Examples))
	for i, example := range req.Examples {
		conversions[i] = c.convert(example)
	}
	return json.NewEncoder(out).Encode(conversions)
}
