package formats

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/csv/csvfile"
	"github.com/nestql/nestql/internal/delta"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/records"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/textfile"
)

const recursiveOption = "recursiveFileLookup"

// detect goes by the option format, a Delta log, or else by the first file at the path. Where all the files are
// in subfolders, it adds the option that reads them. It returns the listing too, if it made one.
func detect(ctx context.Context, spec source.Spec) (*format, *files.Listing, error) {
	if err := records.CheckMode(spec.Options); err != nil {
		return nil, nil, err
	}
	if f, err := stated(ctx, spec); f != nil || err != nil {
		return f, nil, err
	}
	listing, err := files.List(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	if _, chosen := spec.Options.Lookup(recursiveOption); listing.Stray != nil && !chosen {
		if len(listing.Files) == 0 {
			spec.Options.Set(recursiveOption, "true")
			return detect(ctx, spec)
		}
		spec.Warn(fmt.Sprintf("Files such as '%s' are not read, as they lie at another depth than the rest. To read them, give the option %s true.", listing.Stray.Path, recursiveOption))
	}
	var found *format
	for i := 0; i < len(listing.Files) && found == nil; i++ {
		if _, err := listing.Inspect(ctx, listing.Files[i], func(h *files.Handle) (err error) {
			found, err = formatOf(ctx, spec, h)
			return err
		}); err != nil {
			return nil, nil, err
		}
	}
	if found == nil {
		return nil, nil, sqlerr.UnableToInferSchema.New("There is no data at '%s'.", listing.Location).WithHint("Files of no bytes and pipes are passed over; '-' reads standard input.")
	}
	return found, listing, checkAlike(listing)
}

// stated returns the format that the option or a Delta log names, or nil.
func stated(ctx context.Context, spec source.Spec) (*format, error) {
	if name, given := spec.Options.Lookup("format"); given {
		return named(strings.ToLower(name))
	}
	if isDelta, err := delta.Detect(ctx, spec); err != nil || !isDelta {
		return nil, err
	}
	return named("delta")
}

// formatOf goes by a file's magic bytes, then its extension, then its text.
func formatOf(ctx context.Context, spec source.Spec, h *files.Handle) (*format, error) {
	byName, err := evidentFormat(h)
	if err != nil || byName != nil && byName.name != "text" { // spreadsheets save tables as .txt
		return byName, err
	}
	options, err := textfile.ReadOptions(spec)
	if err != nil {
		return nil, err
	}
	switch sample, err := options.Sample(h); {
	case err != nil:
		return nil, err
	case startsAsJSON(sample.Text):
		return named("json")
	case byName == nil && textfile.Extension(h.Name()) != ".log" || csvfile.IsTable(ctx, spec, h):
		return named("csv")
	}
	return named("text")
}

// evidentFormat goes by a file's magic bytes, then its extension. It returns nil if neither tells.
func evidentFormat(h *files.Handle) (*format, error) {
	head := make([]byte, min(8, h.Size))
	if _, err := h.ReadAt(head, 0); err != nil {
		return nil, err
	}
	for i, f := range formats {
		if f.magic != "" && bytes.HasPrefix(head, []byte(f.magic)) {
			return &formats[i], nil
		}
	}
	if other := foreignFormat(h.Name(), string(head)); other != nil {
		return nil, notFound.New("The file '%s' is %s, which cannot be read.", h.Path, other.what).WithHint("%s", other.remedy)
	}
	return byExtension(h.Name()), nil
}

// OfName returns the format that a file's extension stands for, or "".
func OfName(name string) string {
	if f := byExtension(name); f != nil {
		return f.name
	}
	return ""
}

func byExtension(name string) *format {
	for i, f := range formats {
		if slices.Contains(f.extensions, textfile.Extension(name)) {
			return &formats[i]
		}
	}
	return nil
}

// startsAsJSON tells an array of objects from a line of a log, such as [INFO] started.
func startsAsJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	if inside, isArray := bytes.CutPrefix(text, []byte("[")); isArray {
		text = bytes.TrimSpace(inside)
		return len(text) == 0 || text[0] == '{' || text[0] == ']'
	}
	return bytes.HasPrefix(text, []byte("{"))
}

// checkAlike refuses files whose names say that they are of several formats, or that some are no data.
func checkAlike(listing *files.Listing) error {
	first := listing.Files[0]
	for _, f := range listing.Files[1:] {
		if byExtension(f.Name()) != byExtension(first.Name()) && textfile.Extension(f.Name()) != "" && textfile.Extension(first.Name()) != "" {
			return sqlerr.UnableToInferSchema.New("The files '%s' and '%s' are not of one format.", first.Path, f.Path).
				WithHint("Choose some with a glob, as in 'folder/*.csv', or give the option format.")
		}
	}
	return nil
}
