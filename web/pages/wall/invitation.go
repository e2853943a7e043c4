package wall

import (
	"fmt"
	"image/color"
	"net/url"
	"strings"

	"github.com/boombuler/barcode/qr"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/web/internal/page"
)

// quietZone is the margin that a scanner needs, in modules.
const quietZone = 4

// invitation is how students get in.
type invitation struct {
	address, link string
	localOnly     bool
	// viewBox and path draw link as a QR code in SVG.
	viewBox, path string
}

func (s site) invitation(c echo.Context, in course.Course) (invitation, error) {
	server, localOnly := page.ServerAddress(c, s.classURL)
	way := invitation{address: server + "/join", localOnly: localOnly}
	way.link = way.address + "?" + url.Values{"code": {in.Code}, "next": {page.In(in.ID, section)}}.Encode()
	code, err := qr.Encode(way.link, qr.M, qr.Auto)
	if err != nil {
		return way, fmt.Errorf("make the QR code: %w", err)
	}
	var path strings.Builder
	size := code.Bounds().Dx()
	for y := range size {
		for x := range size {
			if color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	way.viewBox, way.path = fmt.Sprintf("0 0 %[1]d %[1]d", size+2*quietZone), path.String()
	return way, nil
}
