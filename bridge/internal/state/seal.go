package state

import (
	"fmt"
	"hash/crc32"
	"maps"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// A key that is missing from the envelope, or an output that is, would read as a sound state of another meaning:
// version 0, no taint, a value that was never set. The seal shows such a loss. It is the envelope's key sealKey,
// with four words: the Pulumi token, the number of outputs, the number that are not null, and a checksum.
const sealKey = "seal"

// Seal adds the seal to outputs that Encode returned for a resource with the given token.
func Seal(outputs *structpb.Struct, token string) {
	envelope := outputs.GetFields()[Key].GetStructValue().GetFields()
	all, set := countOutputs(outputs)
	facts := token + " " + strconv.Itoa(all) + " " + strconv.Itoa(set)
	envelope[sealKey] = structpb.NewStringValue(facts + " " + checksum(envelope, facts))
}

func countOutputs(outputs *structpb.Struct) (all, set int) {
	for name, v := range outputs.GetFields() {
		if strings.HasPrefix(name, "__") {
			continue
		}
		if all++; !prop.IsNull(prop.Plain(v)) {
			set++
		}
	}
	return all, set
}

// checksum covers only the length of the secret part, which its ciphertext shows anyway.
func checksum(envelope prop.Fields, facts string) string {
	text := append(make([]byte, 0, 256), facts...)
	for _, key := range [...]string{"v", "type", "schema", "tainted", "private", "layout"} {
		v := prop.Plain(envelope[key])
		text = strconv.AppendFloat(append(text, 0), v.GetNumberValue(), 'g', -1, 64)
		text = append(strconv.AppendBool(text, v.GetBoolValue()), v.GetStringValue()...)
	}
	text = strconv.AppendInt(text, int64(len(prop.Plain(envelope["secret"]).GetStringValue())), 10)
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(text)), 16)
}

func envelopeOf(outputs *structpb.Struct) prop.Fields {
	return prop.Plain(outputs.GetFields()[Key]).GetStructValue().GetFields()
}

const unseal = "restore it from the stack's history or, if you meant the edit, remove the key " + sealKey + " from " + Key

// CheckSeal returns the token that outputs were stored under, or "" if they have no seal.
func CheckSeal(s *shape.Shape, outputs *structpb.Struct) (token string, err error) {
	envelope := envelopeOf(outputs)
	if envelope[sealKey] == nil {
		return "", nil
	}
	words := strings.Split(prop.Plain(envelope[sealKey]).GetStringValue(), " ")
	if len(words) != 4 || words[3] != checksum(envelope, strings.Join(words[:3], " ")) {
		return "", fmt.Errorf("the stored output %s is damaged (a key was changed or removed; it now describes a %s of schema version %v); %s",
			Key, prop.Plain(envelope["type"]).GetStringValue(), prop.Plain(envelope["schema"]).GetNumberValue(), unseal)
	}
	hadAll, _ := strconv.Atoi(words[1]) // the checksum vouches for both
	hadSet, _ := strconv.Atoi(words[2])
	// It is no loss if an output was edited to null, or if a tool has left out the null ones.
	if all, set := countOutputs(outputs); all < hadAll && set < hadSet {
		return "", fmt.Errorf("the stored state lacks an output%s; %s", absentOutputs(s, outputs), unseal)
	}
	return words[0], nil
}

func absentOutputs(s *shape.Shape, outputs *structpb.Struct) string {
	var names []string
	for _, field := range s.Root.Fields {
		if !field.Hidden && outputs.GetFields()[field.Name] == nil {
			names = append(names, field.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// SameButForSeal reports whether earlier outputs have no seal, and are otherwise the same as later ones.
func SameButForSeal(earlier, later *structpb.Struct) bool {
	if envelope := envelopeOf(earlier); envelope == nil || envelope[sealKey] != nil {
		return false
	}
	envelope, fields := maps.Clone(envelopeOf(later)), maps.Clone(later.GetFields())
	delete(envelope, sealKey)
	fields[Key] = prop.Object(envelope)
	return proto.Equal(earlier, &structpb.Struct{Fields: fields})
}
