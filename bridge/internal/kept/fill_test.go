package kept

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

var text, number = structpb.NewStringValue, structpb.NewNumberValue

func TestTheStackKeepsAValueForAsLongAsTheProgramHasItsPlaceholder(t *testing.T) {
	password, pin := prop.Secret(text("open-sesame")), prop.Secret(number(47))
	olds := prop.Fields{Key: prop.Object(prop.Fields{"planbridge-kept:password": password, "-2099900001": pin})}
	filled, problems := Fill(prop.Fields{"password": text("planbridge-kept:password"), "pin": number(11)}, olds)
	want := prop.Fields{"password": password, "pin": number(11), Key: prop.Object(prop.Fields{"planbridge-kept:password": password})}
	if diff := cmp.Diff(want, filled, protocmp.Transform()); diff != "" || len(problems) > 0 {
		t.Errorf("%v (-want +got):\n%s", problems, diff)
	}
	if err := Allows(filled, true, false); err != nil {
		t.Errorf("an update: %v", err)
	}
	if err := Allows(filled, true, true); err == nil || !strings.Contains(err.Error(), "(in password)") {
		t.Errorf("a replacement: %v", err)
	}
	if filled, _ = Fill(prop.Fields{"password": text("new")}, filled); filled[Key] != nil {
		t.Error("a value outlives its placeholder")
	}
}

func TestAPlaceholderNeverReachesANewObject(t *testing.T) {
	for name, v := range map[string]*structpb.Value{
		"text": text("planbridge-kept:a"), "write-only": prop.Secret(text("planbridge-missing:a")),
		"number": prop.Array(number(firstNumber - 1)), "key": prop.Object(prop.Fields{"planbridge-kept:a": text("b")}),
	} {
		if _, problems := Fill(prop.Fields{name: v}, nil); len(problems) != 1 || problems[0].Path.String() == "" {
			t.Errorf("%s: the problems are %v", name, problems)
		}
	}
}

func TestOtherNumbersNearThePlaceholdersAreOrdinary(t *testing.T) {
	news := prop.Fields{"seeds": prop.Array(number(firstNumber+1), number(firstNumber-0.5), number(lastReserved-1), number(lastNumber))}
	filled, problems := Fill(news, nil)
	if diff := cmp.Diff(news, filled, protocmp.Transform()); diff != "" || len(problems) > 0 {
		t.Errorf("%v (-want +got):\n%s", problems, diff)
	}
}
