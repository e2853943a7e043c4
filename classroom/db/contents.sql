SELECT (SELECT count(*) FROM course), (SELECT count(*) FROM person), (SELECT count(*) FROM submission)
