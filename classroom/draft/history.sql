-- name: ListSteps :many
SELECT author_id, client, seq, typed_at, kind, file, body FROM draft_edit
WHERE draft_id = @draft_id AND version > @since AND version <= @until
ORDER BY version;

-- name: ListCoauthors :many
SELECT person.id, person.name FROM person
WHERE person.id <> @owner AND person.id IN (SELECT author_id FROM draft_edit WHERE draft_id = @draft_id);
