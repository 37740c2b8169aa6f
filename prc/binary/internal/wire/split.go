package wire

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Split takes the named maps out of a message's bytes without decoding their values. It returns each
// map's entries by key, and a message that holds the other fields.
func Split(of protoreflect.MessageDescriptor, data []byte, names ...protoreflect.Name) (maps []map[string][]byte, rest []byte, err error) {
	byNumber := map[protoreflect.FieldNumber]map[string][]byte{}
	for _, name := range names {
		maps = append(maps, map[string][]byte{})
		byNumber[of.Fields().ByName(name).Number()] = maps[len(maps)-1]
	}
	for len(data) > 0 {
		number, whole, content, err := nextField(data)
		if err != nil {
			return nil, nil, err
		}
		data = data[len(whole):]
		entries, wanted := byNumber[number]
		if !wanted {
			rest = append(rest, whole...)
			continue
		}
		key, value, err := mapEntry(content)
		if err != nil {
			return nil, nil, err
		}
		entries[string(key)] = value
	}
	return maps, rest, nil
}

func mapEntry(data []byte) (key, value []byte, err error) {
	for len(data) > 0 {
		number, whole, content, err := nextField(data)
		if err != nil {
			return nil, nil, err
		}
		data = data[len(whole):]
		if number == 1 {
			key = content
		} else {
			value = content
		}
	}
	return key, value, nil
}

// nextField returns the first field of data, and its content if it is a string or a message.
func nextField(data []byte) (number protowire.Number, whole, content []byte, err error) {
	number, kind, size := protowire.ConsumeField(data)
	if size < 0 {
		return 0, nil, nil, protowire.ParseError(size)
	}
	if kind == protowire.BytesType {
		_, _, tag := protowire.ConsumeTag(data)
		content, _ = protowire.ConsumeBytes(data[tag:])
	}
	return number, data[:size], content, nil
}
