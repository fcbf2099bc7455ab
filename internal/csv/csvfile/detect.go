package csvfile

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nestql/nestql/internal/csv"
	"github.com/nestql/nestql/internal/csv/spelling"
	"github.com/nestql/nestql/internal/datetime"
	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/records"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/textfile"
)

// detector works out, for FROM 'path', whatever the options leave unsaid.
type detector struct {
	options
	warn        func(string) // may be nil
	given       source.Options
	separator   string // empty to work it out
	skipRows    int    // -1 to work it out
	rules       spelling.Rules
	anySpelling spelling.Rules    // for telling names from values
	dateClue    spelling.Readings // from the option dateFormat
}

func (w *detector) gives(option string) bool {
	_, given := w.given.Lookup(option)
	return given
}

func newDetector(spec source.Spec) (w *detector, err error) {
	w = &detector{given: spec.Options, warn: spec.Warn}
	if w.options, err = readOptions(spec); err != nil {
		return nil, err
	}
	if w.text.Unsplit = false; !w.gives("mode") {
		w.Mode = records.FailFast
	}
	if w.multiLine = w.multiLine || !w.gives("multiLine"); w.gives("sep") || w.gives("delimiter") {
		w.separator = w.Separator
	}
	if w.skipRows, err = strconv.Atoi(w.given.Get("skipRows", "-1")); err != nil || w.skipRows < 0 && w.gives("skipRows") {
		return nil, sqlerr.InvalidOptions.New("The option `skipRows` must be a number of lines.")
	}
	return w, w.readRules()
}

func (w *detector) readRules() (err error) {
	w.rules.Allowed = spelling.Boolean | spelling.Numbers | spelling.Dates
	if format, given := w.given.Lookup("dateFormat"); given {
		if w.rules.Date, err = datetime.CompilePattern(format, true); err != nil {
			return err
		}
		if w.rules.Allowed, w.dateClue = w.rules.Allowed|spelling.ByDateFormat, spelling.MonthFirst; strings.IndexByte(format, 'd') < strings.IndexByte(format, 'M') {
			w.dateClue = spelling.DayFirst
		}
		if strings.HasPrefix(format, "y") {
			w.dateClue = 0
		}
	}
	if format, given := w.given.Lookup("timestampFormat"); given {
		if w.rules.Timestamp, err = datetime.CompilePattern(format, true); err != nil {
			return err
		}
		w.rules.Allowed |= spelling.ByTimestampFormat
	}
	w.anySpelling = w.rules
	switch mark := w.given.Get("decimalSeparator", ""); mark {
	case "":
	case ".":
		w.rules.Allowed &^= spelling.DecimalComma
	case ",":
		w.rules.Allowed &^= spelling.DecimalPoint
	default:
		return sqlerr.InvalidOptions.New("The option `decimalSeparator` must be '.' or ',', not '%s'.", sqlerr.Clip(mark))
	}
	if w.gives("inferSchema") && !w.infers {
		w.rules.Allowed = 0
	}
	return nil
}

// sheet is what has been worked out of one file.
type sheet struct {
	layout
	file    *files.File
	entry   files.Entry // as it was when it was read
	names   []string
	guessed bool // that it has a header
	findings
	readings []spelling.Readings // of each field
}

func (w *detector) newLayout(d csv.Dialect, start int64) *layout {
	o := *w.Options
	o.Dialect = d
	return &layout{Options: &o, start: start, multiLine: w.multiLine, detected: true}
}

// OpenDetected is Open for FROM 'path'.
func OpenDetected(ctx context.Context, listing *files.Listing, spec source.Spec) (source.Source, error) {
	w, err := newDetector(spec)
	if err != nil {
		return nil, err
	}
	var sheets []*sheet
	for _, f := range listing.Files {
		var s *sheet
		if _, err := listing.Inspect(ctx, f, func(h *files.Handle) (err error) {
			s, err = w.outline(ctx, h)
			return err
		}); err != nil {
			return nil, err
		}
		if s != nil {
			s.file, sheets = f, append(sheets, s)
		}
	}
	if len(sheets) == 0 {
		return nil, noRecords(listing)
	}
	if err := w.checkGuesses(sheets); err != nil {
		return nil, err
	}
	if err := w.survey(ctx, listing, sheets, spec.Threads); err != nil {
		return nil, err
	}
	f := format{detector: w, sheets: map[*files.File]*sheet{}}
	if f.schema, err = w.merge(ctx, listing, sheets); err != nil {
		return nil, err
	}
	f.options = w.options
	for _, s := range sheets {
		if f.sheets[s.file] = s; s.total > 0 {
			w.doubt(w.text.PlaceIn(ctx, listing, s.file, s.total), "a total", "WHERE")
		}
	}
	return f.table(listing)
}

// outline works out a file's dialect and header. It returns nil for a file of no records.
func (w *detector) outline(ctx context.Context, h *files.Handle) (*sheet, error) {
	k, err := w.sniff(ctx, h)
	if err != nil || len(k.rows) == 0 {
		return nil, err
	}
	first, found := k.rows[0], isData
	switch {
	case w.header:
		found = isHeader
	case !w.gives("header"):
		found = w.judge(k.rows)
	}
	if found == isUnclear {
		return nil, sqlerr.UnableToInferSchema.New("The line at %s, '%s', may be a header or a row.", w.text.Place(ctx, h, first.start), sqlerr.Clip(first.text)).
			WithHint("Give the option header, as in FROM 'path' OPTIONS (header true).")
	}
	if !textfile.NamesEncoding(w.given) && !utf8.Valid(first.text) {
		return nil, w.text.NotUTF8(ctx, h, first.start)
	}
	if found == isData && k.titles > 0 && w.warn != nil {
		w.warn(fmt.Sprintf("The text above %s was taken for a title, and left out. To read it, give the option skipRows 0.", w.text.Place(ctx, h, first.start)))
	}
	s := &sheet{layout: *w.newLayout(k.dialect, first.start), entry: h.Entry, guessed: found == mayHeader}
	if s.width, s.least = len(first.cells), len(first.cells); found != isData {
		s.start, s.least, s.headerText = first.end, first.used, first.text
	}
	if found != isData && !w.gives("header") && !w.gives("skipRows") && len(k.rows) > 3 && w.judge(k.rows[1:]) == isHeader && !repeats(k.rows[1].text, first.text) {
		w.doubt(w.text.Place(ctx, h, k.rows[1].start), "a second header, or units", "the option skipRows")
	}
	r := csv.Record{Options: w.newLayout(k.dialect, 0).Options}
	r.TrimLeading, r.TrimTrailing, r.NullValue = true, true, ""
	if r.Split(first.text, csv.All); r.Len() != s.width { // trimming has opened a quote that rows do not see
		r.TrimLeading, r.TrimTrailing = k.dialect.TrimLeading, k.dialect.TrimTrailing
		r.Split(first.text, csv.All)
	}
	s.names = r.Names(found != isData, w.settings.CaseSensitive)
	return s, nil
}

// doubt warns of a line that is read as a row, but may be none.
func (w *detector) doubt(place, what, remedy string) {
	if w.warn != nil {
		w.warn(fmt.Sprintf("The line at %s was read as a row, but looks like %s. To leave it out, use %s.", place, what, remedy))
	}
}

// checkGuesses refuses files whose first lines were only taken for headers, and have no name in common.
func (w *detector) checkGuesses(sheets []*sheet) error {
	for _, s := range sheets[1:] {
		if (s.guessed || sheets[0].guessed) && !slices.ContainsFunc(s.names, func(name string) bool {
			return slices.ContainsFunc(sheets[0].names, func(other string) bool { return w.settings.SameName(name, other) })
		}) {
			return sqlerr.UnableToInferSchema.New("The first lines of '%s' and '%s' may be headers or rows.", sheets[0].file.Path, s.file.Path).
				WithHint("Give the option header, as in FROM 'path' OPTIONS (header false).")
		}
	}
	return nil
}

// split is format.Split for a file that was worked out.
func (w *detector) split(s *sheet, file *files.Opened, wanted int) ([]files.Piece, error) {
	if s == nil {
		return nil, nil
	}
	if file.Size != s.entry.Size || !file.Modified.Equal(s.entry.Modified) {
		return nil, sqlerr.FailedReadFile.New("The file '%s' has changed since its layout and types were worked out.", file.Path).
			WithHint("Run REFRESH TABLE, or create the view again.")
	}
	file.State = &s.layout
	pieces := w.text.Split(file.Handle, wanted)
	if len(pieces) == 1 || !s.spansLines {
		return pieces, nil
	}
	pieces = []files.Piece{{End: file.Size}}
	for _, start := range s.starts {
		pieces[len(pieces)-1].End = start
		pieces = append(pieces, files.Piece{Index: len(pieces), Start: start, End: file.Size})
	}
	return pieces, nil
}
