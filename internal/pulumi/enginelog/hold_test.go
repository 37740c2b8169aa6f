package enginelog_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/seam"
)

func TestALineWaitsOnlyForTheCallsThatMayHaveWrittenIt(t *testing.T) {
	t.Setenv("TF_LOG", "off")
	logger, received := connect(t, new(words))
	dog, cat := logger.Hold("pet_dog"), logger.Hold("pet_cat")
	for _, line := range []struct {
		text string
		from enginelog.Origin
	}{
		{"anyone", enginelog.Origin{}},
		{"the dog", enginelog.Origin{Call: true, Hold: dog}},
		{"the cat", enginelog.Origin{Call: true, Hold: cat}},
		{"a cat", enginelog.Origin{TypeName: "pet_cat"}},
		{"the fish", enginelog.Origin{Call: true}},
		{"a fish", enginelog.Origin{TypeName: "pet_fish"}},
	} {
		logger.Provider(seam.Debug, line.text, line.text, line.from, new(words).Redact)
	}
	want := func(when, lines string) {
		t.Helper()
		if got := received(); got != lines {
			t.Errorf("%s: got %q, want %q", when, got, lines)
		}
	}
	want("at once", "DEBUG the fish, DEBUG a fish")
	logger.Hold("pet_cat") // it begins after the lines were written
	cat.Release()
	want("after the cat", "DEBUG the cat, DEBUG a cat")
	dog.Release()
	want("after the dog", "DEBUG anyone, DEBUG the dog")
	logger.Provider(seam.Debug, "", "late", enginelog.Origin{Call: true, Hold: dog}, new(words).Redact)
	want("after its call", "DEBUG late")
}

func TestALineThatWaitsTooLongIsOutlinedAndComesWholeLater(t *testing.T) {
	t.Setenv("TF_LOG", "")
	var secrets words
	logger, e := connectTo(t, &secrets)
	hold := logger.Hold("")
	secrets.Add("known")
	logger.Provider(seam.Warn, "", "Waiting (try 2): made known:hunter2, xKqzPw and 123456", enginelog.Origin{}, secrets.Redact)
	if got := <-e.lines; got != "DEBUG (early) Waiting (try 2): made … … and …" {
		t.Error(got)
	}
	secrets.Add("known:hunter2")
	hold.Release()
	if got := <-e.lines; got != "WARNING Waiting (try 2): made [secret], xKqzPw and 123456" {
		t.Error(got)
	}
}

func TestAFullHoldKeepsNoMoreLines(t *testing.T) {
	t.Setenv("TF_LOG", "")
	logger, received := connect(t, new(words))
	hold := logger.Hold("")
	logger.Provider(seam.Debug, "", strings.Repeat("x", 16<<20), enginelog.Origin{}, func(string) string { return "much" })
	logger.Provider(seam.Warn, "", "made hunter2", enginelog.Origin{}, new(words).Redact)
	hold.Release()
	if got := received(); got != "WARNING (early) made …, DEBUG much" {
		t.Error(got)
	}
}

func TestClosingOutlinesTheLinesOfACallThatHasNotEnded(t *testing.T) {
	t.Setenv("TF_LOG", "info")
	logger, received := connect(t, new(words))
	logger.Hold("")
	logger.Provider(seam.Info, "", "made hunter2", enginelog.Origin{}, new(words).Redact)
	logger.Close()
	if got := received(); got != "INFO (early) made …" {
		t.Error(got)
	}
}
