package exercises

import "path"

var imageTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
	".webp": "image/webp", ".avif": "image/avif", ".svg": "image/svg+xml",
}

// ImageType returns the media type of a picture by its name, or "" if the name is not a picture's.
func ImageType(name string) string { return imageTypes[extension(name)] }

// readImages passes over other files, such as the drawings that the pictures were made from.
func (r *reader) readImages(dir string) []DataFile {
	var files []DataFile
	for _, name := range r.walk(dir) {
		if ImageType(name) == "" {
			continue
		}
		if data, ok := r.readBytes(path.Join(dir, name), maxImageBytes); ok {
			files = append(files, DataFile{Name: name, Content: data})
		}
	}
	return files
}
