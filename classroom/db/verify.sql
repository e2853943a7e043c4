SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
UNION ALL
SELECT 'a row of ' || "table" || ' refers to a missing ' || parent FROM pragma_foreign_key_check
LIMIT 1
