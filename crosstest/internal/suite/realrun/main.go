package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

var services = []*service{&aws, &vault, &kubernetes}

func main() {
	folder := flag.String("differences", "", "a `folder` for every difference and both programs of each step")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: realrun [-differences FOLDER] aws|vault|kubernetes")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen := slices.IndexFunc(services, func(s *service) bool { return s.name == flag.Arg(0) })
	if chosen < 0 || flag.NArg() > 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := runWhole(services[chosen], *folder); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWhole(s *service, folder string) (err error) {
	all, err := s.resources()
	if err != nil {
		return err
	}
	release, err := confine(s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	reports, err := run(ctx, folder, selection{s, all})
	if err == nil {
		fmt.Print(reports[0])
	}
	return err
}
