package modeltest

import "encoding/json"

// UnmarshalJSON takes content as a text, or as the list of parts that some clients send.
func (m *Message) UnmarshalJSON(data []byte) error {
	var sent struct {
		Role    string
		Content json.RawMessage
	}
	if err := json.Unmarshal(data, &sent); err != nil {
		return err
	}
	if m.Role = sent.Role; sent.Content == nil || json.Unmarshal(sent.Content, &m.Content) == nil {
		return nil
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(sent.Content, &parts)
	for _, part := range parts {
		m.Content += part.Text
	}
	return err
}
