package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// A load is a workload of the calls rows.
type load struct {
	name, title string
	program     func(size int) workload.Program
	size        int
	// batch is how many unchanged resources make a sample, enough to take in garbage collections.
	batch int
	// tenth names the load that has a tenth of the size.
	tenth string
	// rounds is zero for a cheap load.
	rounds int
}

func fixed(program func() workload.Program) func(int) workload.Program {
	return func(int) workload.Program { return program() }
}

var loads = []load{
	{name: "flat", title: "20 flat fields", program: fixed(workload.Flat), batch: 300},
	{name: "nested", title: "sets four deep", program: workload.Nested, size: 3, batch: 1},
	{name: "set100", title: "set of 100", program: workload.Set, size: 100, batch: 3},
	{name: "set1000", title: "set of 1,000", program: workload.Set, size: 1000, batch: 1, tenth: "set100", rounds: costly},
	{name: "map1000", title: "map of 1,000", program: workload.Map, size: 1000, batch: 9},
	{name: "map10000", title: "map of 10,000", program: workload.Map, size: 10000, batch: 1, tenth: "map1000"},
	{name: "string", title: "10 MB string", program: workload.String, size: 10_000_000, batch: 1},
	{name: "wide", title: "one of 1,500 types", program: fixed(workload.OneOfMany), batch: 200},
	{name: "openstack", title: "OpenStack project", program: fixed(openStackProject), batch: 200},
}

// An operation is what the engine asks for one resource.
type operation struct {
	table *table
	run   func(*driver) error
	// weight divides a load's batch.
	weight int
}

var operations = []operation{{unchangedCalls, (*driver).unchanged, 1}, {lifecycleCalls, (*driver).cycle, 3}}

func callRows() (rows []row) {
	for _, l := range loads {
		rows = append(rows, row{"calls/" + l.name, func(b *bench) error { return b.calls(l) }, cmp.Or(l.rounds, cheap)})
	}
	return rows
}

// calls measures the operations on one load, with one process for each side.
func (b *bench) calls(l load) error {
	program := l.program(b.shrunk(l.size))
	drivers := map[side.Side]*driver{}
	for _, s := range b.plugged() {
		var settings workload.Inputs
		if providerOf(program) == "openstack" {
			cloud := newKeystone()
			defer cloud.Close()
			settings = cloud.settings()
		}
		p, err := b.serve(s, providerOf(program), settings, b.profileSetting(l.name, s))
		if err != nil {
			return fmt.Errorf("%s: %w", s.Title(), err)
		}
		defer p.stop()
		drivers[s] = newDriver(p, program)
	}
	if err := each(b.plugged(), func(s side.Side) error { return drivers[s].prepare() }); err != nil {
		return err
	}
	for _, op := range operations {
		if err := b.operate(l, op, drivers); err != nil {
			return err
		}
	}
	peak := samples{}
	for _, s := range b.among(side.Planbridge, side.Peer) {
		peak.add(s, drivers[s].peak())
	}
	b.report.add(memory, l.title, bytesUnit, peak)
	return nil
}

func (b *bench) profileSetting(name string, s side.Side) string {
	if b.profiles == "" {
		return side.ProfileVariable + "="
	}
	return side.ProfileVariable + "=" + filepath.Join(b.profiles, name+"-"+string(s)+".pprof")
}

func (b *bench) operate(l load, op operation, drivers map[side.Side]*driver) error {
	if err := each(b.plugged(), func(s side.Side) error { return op.run(drivers[s]) }); err != nil { // to warm up and record
		return err
	}
	cpu, allocated, batch := samples{}, samples{}, b.shrunk(l.batch/op.weight)
	err := b.interleave(b.plugged(), func(s side.Side) error {
		d, measure := drivers[s], drivers[s].measureBatch
		if s == side.Own {
			measure = d.alsoAllocated(allocated)
		}
		seconds, err := measure(batch, op.run)
		cpu.add(s, seconds)
		return err
	})
	if err == nil {
		b.report.add(op.table, l.title, timeUnit, cpu)
		b.report.addGrowth(l, op.table, cpu, allocated)
	}
	return err
}

// measureBatch returns the plugin's CPU time for each of n runs.
func (d *driver) measureBatch(n int, run func(*driver) error) (float64, error) {
	before, err := d.cpu()
	for i := 0; i < n && err == nil; i++ {
		err = run(d)
	}
	after, idleErr := d.cpuOnceIdle()
	return (after - before) / float64(n), cmp.Or(err, idleErr)
}

// cpuOnceIdle waits for the logs and the garbage collection that follow an answer. It looks less often
// than planbridge sends gathered lines.
func (d *driver) cpuOnceIdle() (float64, error) {
	for last := 0.0; ; time.Sleep(25 * time.Millisecond) {
		now, err := d.cpu()
		if err != nil || now-last < 0.0005 {
			return now, err
		}
		last = now
	}
}

// alsoAllocated returns a measureBatch that notes the bytes allocated in each run.
func (d *driver) alsoAllocated(bytes samples) func(int, func(*driver) error) (float64, error) {
	return func(n int, run func(*driver) error) (float64, error) {
		before, beforeErr := d.allocated()
		seconds, err := d.measureBatch(n, run)
		after, afterErr := d.allocated()
		bytes.add(side.Own, (after-before)/float64(n))
		return seconds, cmp.Or(beforeErr, err, afterErr)
	}
}

// start measures a new process up to its first Check, for a provider of 1,500 types.
func (b *bench) start() error {
	sides := b.among(side.Planbridge, side.Peer)
	if err := each(sides, func(s side.Side) error { _, err := b.plugins.executable(targetOf(s, "wide")); return err }); err != nil {
		return err
	}
	cpu, wall, peak := samples{}, samples{}, samples{}
	b.report.add(starting, "CPU", timeUnit, cpu)
	b.report.add(starting, "elapsed", timeUnit, wall)
	b.report.add(starting, "peak memory", bytesUnit, peak)
	return b.interleave(sides, func(s side.Side) error {
		started := time.Now()
		p, err := b.serve(s, "wide", nil)
		if err != nil {
			return err
		}
		defer p.stop()
		d := newDriver(p, workload.OneOfMany())
		if err := d.check(d.nextURN("steady"), &d.steady); err != nil {
			return err
		}
		wall.add(s, time.Since(started).Seconds())
		seconds, err := p.cpu()
		cpu.add(s, seconds)
		peak.add(s, p.peak())
		return err
	})
}

// resources measures how a process's cost grows from 100 unchanged resources to 1,000.
func (b *bench) resources() error {
	var cpu, peak [2]samples
	for i, n := range []int{100, 1000} {
		cpu[i], peak[i] = samples{}, samples{}
		if err := b.interleave(b.plugged(), func(s side.Side) error {
			p, err := b.serve(s, "bench", nil)
			if err != nil {
				return err
			}
			defer p.stop()
			d := newDriver(p, workload.Flat())
			if err := d.prepare(); err != nil {
				return err
			}
			seconds, err := d.measureBatch(b.shrunk(n), (*driver).unchanged)
			cpu[i].add(s, seconds*float64(b.shrunk(n)))
			peak[i].add(s, p.peak())
			return err
		}); err != nil {
			return err
		}
	}
	b.report.add(growth, "1,000 resources, Check + Diff: CPU", factorUnit, cpu[1].over(cpu[0]))
	b.report.add(growth, "1,000 resources, Check + Diff: peak memory", factorUnit, peak[1].over(peak[0]))
	return nil
}
