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

	"github.com/planbridge/planbridge/internal/dev/roundtrip"
)

var services = []*service{&aws, &vault, &kubernetes}

func main() {
	folder := flag.String("differences", "", "a `folder` for every difference and both programs of each step")
	moves := flag.Bool("move", false, "move Terraform's state to Pulumi and back, in place of the cross-test")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: realrun [-differences FOLDER | -move] aws|vault|kubernetes")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen := slices.IndexFunc(services, func(s *service) bool { return s.name == flag.Arg(0) })
	if chosen < 0 || flag.NArg() > 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := runWhole(services[chosen], *folder, *moves); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWhole(s *service, folder string, moves bool) (err error) {
	all, err := s.resources()
	if err != nil {
		return err
	}
	if moves {
		if err := roundtrip.Build(); err != nil {
			return err
		}
	}
	release, err := confine(s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if moves {
		moved, err := thereAndBack(ctx, selection{s, all}, true)
		if err == nil {
			fmt.Printf("%d resources moved with an empty preview, and back with an empty plan\n", moved)
		}
		return err
	}
	reports, err := run(ctx, folder, selection{s, all})
	if err == nil {
		fmt.Print(reports[0])
	}
	return err
}
