package seam

import "context"

// Sealed is a Source as the exported API shows it: with no methods, so that Source is free to change.
type Sealed struct{ source Source }

// Seal hides a source.
func Seal(source Source) Sealed { return Sealed{source} }

// Unseal returns the source, which is nil for the zero Sealed.
func Unseal(sealed Sealed) Source { return sealed.source }

// Started returns a source for an instance that runs already, as one does that needed Options.
func Started(instance *Instance) Sealed { return Seal(started{instance}) }

type started struct{ instance *Instance }

func (s started) Start(context.Context, Options) (*Instance, error) { return s.instance, nil }
