package rootfs

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"sparkler/vmm/wire"
)

// Export writes a version for Import on another machine.
func (s *Store) Export(version string, w io.Writer) error {
	root, err := s.Load(version)
	if err != nil {
		return err
	}
	if err := wire.WriteJSON(w, wire.TagLayer, root); err != nil {
		return err
	}
	for _, layer := range root.Layers {
		file, err := s.openLayer(layer)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Import stores what Export wrote, if it is that version. It is checked like any other layer.
func (s *Store) Import(version string, r io.Reader) error {
	errOther := Refusal("what arrived is not the version that was asked for")
	in := bufio.NewReaderSize(r, 64<<10)
	var root Root
	if err := wire.ReadJSON(in, wire.TagLayer, &root); err != nil {
		return err
	}
	if text, _ := json.Marshal(root); hashOf(text) != version {
		return errOther
	}
	for _, want := range root.Layers {
		if layer, err := s.AddLayer(Items(in)); err != nil {
			return err
		} else if layer != want {
			return errOther
		}
	}
	saved, err := s.Save(root)
	if err == nil && saved != version {
		return errOther
	}
	return err
}
