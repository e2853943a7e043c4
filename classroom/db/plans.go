package db

/*
// The driver links SQLite in, and has no setting for this.
typedef struct sqlite3 sqlite3;
int sqlite3_auto_extension(void (*)(void));
int sqlite3_db_config(sqlite3 *, int, ...);

enum { SQLITE_DBCONFIG_ENABLE_QPSG = 1007 };

static int keepPlan(sqlite3 *db, char **error, const void *routines) {
	return sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_QPSG, 1, (int *)0);
}

static void keepPlans(void) { sqlite3_auto_extension((void (*)(void))keepPlan); }
*/
import "C"

// Plans are made without a look at a statement's arguments. Otherwise SQLite
// compiles most joins again at each use, and caching statements saves nothing.
func init() { C.keepPlans() }
