package sso

import (
	"context"
	"errors"

	"sparkler/classroom/sso/internal/query"
)

// unite moves a person's courses and work to another, who is in none of those
// courses, and deletes the first with their sessions and password.
func unite(ctx context.Context, q *query.Queries, into, from int64) error {
	secret, err := q.FindPassword(ctx, into)
	if err != nil {
		return err
	}
	both := query.MoveMembershipsParams{IntoID: into, FromID: from}
	// Any failure undoes the whole write, so the steps need not stop at the first.
	return errors.Join(
		q.MoveSignInNames(ctx, query.MoveSignInNamesParams{IntoID: into, FromID: from, Secret: secret}),
		q.RenameClashingKeys(ctx, query.RenameClashingKeysParams{IntoID: into, FromID: from}),
		q.MoveMemberships(ctx, both),
		q.MovePlaces(ctx, query.MovePlacesParams(both)),
		q.MoveSubmissions(ctx, query.MoveSubmissionsParams(both)),
		q.MoveProgress(ctx, query.MoveProgressParams(both)),
		q.MoveOwnEdits(ctx, query.MoveOwnEditsParams(both)),
		q.MoveDrafts(ctx, query.MoveDraftsParams(both)),
		q.MoveProjects(ctx, query.MoveProjectsParams(both)),
		q.MoveTraces(ctx, query.MoveTracesParams(both)),
		q.MoveActivity(ctx, query.MoveActivityParams(both)),
		q.MoveMessages(ctx, query.MoveMessagesParams(both)),
		q.MoveMessagesBy(ctx, query.MoveMessagesByParams(both)),
		q.MoveDraftComments(ctx, query.MoveDraftCommentsParams(both)),
		q.MoveDraftCommentsBy(ctx, query.MoveDraftCommentsByParams(both)),
		q.MoveTutorExchanges(ctx, query.MoveTutorExchangesParams(both)),
		q.MoveErrands(ctx, query.MoveErrandsParams(both)),
		q.MoveHands(ctx, query.MoveHandsParams(both)),
		q.MoveClaims(ctx, query.MoveClaimsParams(both)),
		q.MovePresenter(ctx, query.MovePresenterParams(both)),
		q.MoveExtensions(ctx, query.MoveExtensionsParams(both)),
		q.MoveSittings(ctx, query.MoveSittingsParams(both)),
		q.MoveLateWork(ctx, query.MoveLateWorkParams(both)),
		q.MoveExtraTime(ctx, query.MoveExtraTimeParams(both)),
		q.MoveLMSUsers(ctx, query.MoveLMSUsersParams(both)),
		q.MoveOverrides(ctx, query.MoveOverridesParams(both)),
		q.MoveOpenHints(ctx, query.MoveOpenHintsParams(both)),
		q.MoveSeenVersions(ctx, query.MoveSeenVersionsParams(both)),
		q.MoveUnsavedExercises(ctx, query.MoveUnsavedExercisesParams(both)),
		q.MoveLogAbout(ctx, query.MoveLogAboutParams(both)),
		q.MoveLogBy(ctx, query.MoveLogByParams(both)),
		q.MoveCommentsBy(ctx, query.MoveCommentsByParams(both)),
		q.MoveMarksBy(ctx, query.MoveMarksByParams(both)),
		q.MoveSecondLooksBy(ctx, query.MoveSecondLooksByParams(both)),
		q.MoveAllotments(ctx, query.MoveAllotmentsParams(both)),
		q.MoveAllotmentsTo(ctx, query.MoveAllotmentsToParams(both)),
		q.MoveOverridesBy(ctx, query.MoveOverridesByParams(both)),
		q.MoveVersionsBy(ctx, query.MoveVersionsByParams(both)),
		q.DeletePerson(ctx, from),
	)
}
