package door

import (
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"
)

// Endpoint is a handler of Sparkler's own JSON API with its types, from which the OpenAPI document is made.
type Endpoint struct {
	// Request is nil where no body is read.
	Request, Answer reflect.Type
	handler         echo.HandlerFunc
}

// Body reads a request's JSON, or for []byte its bytes. A handler calls it once it wants the body.
type Body[T any] func() (T, error)

// Gives makes an Endpoint that reads no body. An answer's status is 200, unless it has a method HTTPStatus.
func Gives[Answer any](handle func(echo.Context) (Answer, error)) *Endpoint {
	return &Endpoint{Answer: reflect.TypeFor[Answer](), handler: func(c echo.Context) error {
		answer, err := handle(c)
		if err != nil || c.Response().Committed {
			return err
		}
		if own, ok := any(answer).(interface{ HTTPStatus() int }); ok {
			return c.JSON(own.HTTPStatus(), answer)
		}
		return c.JSON(http.StatusOK, answer)
	}}
}

// Takes is Gives for a handler that reads a body.
func Takes[Request, Answer any](handle func(echo.Context, Body[Request]) (Answer, error)) *Endpoint {
	endpoint := Gives(func(c echo.Context) (Answer, error) {
		return handle(c, func() (request Request, err error) {
			if raw, ok := any(&request).(*[]byte); ok {
				*raw, err = ReadBody(c)
			} else {
				err = ReadJSON(c, &request)
			}
			return request, err
		})
	})
	endpoint.Request = reflect.TypeFor[Request]()
	return endpoint
}
