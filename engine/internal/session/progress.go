package session

import "github.com/nestql/nestql/internal/plan"

// Progress returns the share, from 0 to 1, of their input that the running plans have read.
func (s *Session) Progress() (share float64, known bool) {
	if s.remote != nil {
		return s.remote.Progress()
	}
	scans := 0
	s.running.Range(func(profile, root any) bool {
		plan.Any(root.(plan.Node), func(n plan.Node) bool {
			if _, ok := n.(*plan.Scan); ok {
				progress := &profile.(*plan.Profile).Of(n).Scan.Progress
				share, known = share+progress.Fraction(), known || progress.Total.Load() > 0
				scans++
			}
			return false
		})
		return true
	})
	return share / float64(max(scans, 1)), known
}
