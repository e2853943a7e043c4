package sheet

import "slices"

// headerDepth is how many rows that hold anything are searched for the headings.
const headerDepth = 30

// headings are the known ones, in the languages that rosters commonly come in.
//
//nolint:misspell // They are not all English.
var headings = map[Field]map[string]bool{
	Name: words("name|names|full name|student|students|student name|student's name|display name|pupil|pupil name|learner|participant|sortable name|" +
		"last, first|name (last, first)|last name, first name|first name / last name|first name / surname|" +
		"nom|nom complet|étudiant|élève|nombre|nombre completo|nombre y apellidos|apellidos y nombre|estudiante|alumno|nome|nome completo|aluno|studente|" +
		"vollständiger name|schüler|teilnehmer|naam|volledige naam|leerling|namn|navn|nimi|imię i nazwisko|фио|姓名|氏名|名前|성명"),
	First: words("first name|first|first names|given name|given names|forename|forenames|student first name|fname|" +
		"prénom|vorname|nombres|nombre(s)|primeiro nome|nome próprio|voornaam|förnamn|fornavn|etunimi|imię|jméno|křestní jméno|ad|adı|имя|ім'я|名"),
	Last: words("last name|last|surname|family name|student last name|lname|nom de famille|nachname|familienname|apellido|apellido(s)|" +
		"sobrenome|apelido|cognome|achternaam|efternamn|etternavn|efternavn|sukunimi|nazwisko|příjmení|soyad|soyadı|фамилия|прізвище|姓"),
	Login: words("login|login id|login name|username|user|user id|netid|sis login id|nom d'utilisateur|identifiant|benutzername|anmeldename|" +
		"nombre de usuario|usuario|nome de usuário|nome utente|gebruikersnaam|användarnamn|brukernavn|käyttäjätunnus|nazwa użytkownika|логин|用户名|ユーザ名"),
	Email: words("email|emails|email address|mail|student email|school email|email id|primary email|adresse de courriel|courriel|adresse e-mail|adresse mail|" +
		"e-mail-adresse|dirección de correo|dirección de correo electrónico|correo|correo electrónico|endereço de email|indirizzo email|" +
		"e-mailadres|e-postadress|e-postadresse|e-post|sähköposti|sähköpostiosoite|adres e-mail|e-posta|e-posta adresi|" +
		"адрес электронной почты|电子邮件|邮箱|メールアドレス|이메일"),
	Number: words("id|id number|student id|student number|student no|student id number|sid|sis id|sis user id|org defined id|roll number|roll no|" +
		"registration number|matriculation number|numéro d'identification|numéro étudiant|numéro d'étudiant|matricule|id-nummer|matrikelnummer|matrikelnr|" +
		"número de id|número de identificação|matrícula|matricola|codice identificativo|studentnummer|opiskelijanumero|numer id|numer indeksu|nr albumu|" +
		"индивидуальный номер|学号|学籍番号|idナンバー|학번"),
	CanvasID: words("canvas id|canvas user id"),
	Section: words("section|sections|section name|group|groups|class|period|lab section|lab group|tutorial group|groupe|groupes|classe|gruppe|gruppen|klasse|" +
		"grupo|grupos|sección|turma|gruppo|gruppi|sezione|groep|klas|grupp|ryhmä|grupa|klasa|группа|班级|クラス"),
	Status: words("status|availability|available|active|enrolled|enrollment status|enrolment status|statut|estado|stato|" + suspendedHeadings),
}

// suspendedHeadings are those of a Status column in which yes means inactive.
//
//nolint:misspell // They are not all English.
const suspendedHeadings = "suspended|inactive|dropped|withdrawn|suspendu|gesperrt|suspendido|suspenso|sospeso|geschorst"

// vagueHeadings give way to a more exact heading for the same field.
var vagueHeadings = words("id|user|user id|student|name|mail|status|class|group")

// maxHeading is the most bytes in a cell that is worth looking up as a heading.
const maxHeading = 100

func fieldOf(heading string) Field {
	if heading == "" || len(heading) > maxHeading {
		return Ignore
	}
	folded := fold(heading)
	for field, known := range headings {
		if known[folded] {
			return field
		}
	}
	return Ignore
}

// identifies reports whether the field is enough to make a student of a row.
func (f Field) identifies() bool {
	return slices.Contains([]Field{Name, First, Last, Login, Email, Number}, f)
}

// findHeader returns the number of the row with the most known headings, and how many it has.
func findHeader(rows [][]string) (header, most int) {
	// A single known word far down is more likely somebody's name than a heading.
	const loneDepth = 5
	seen := 0
	for i, row := range rows {
		if isEmpty(row) {
			continue
		}
		if seen++; seen > headerDepth || (most > 0 && countAddresses(row) > 0 && filled(row) > 2) {
			break
		}
		fields, identified := map[Field]bool{}, false
		for j, cell := range row {
			if field := fieldOf(cell); field != Ignore && !repeats(rows, i, j) {
				fields[field], identified = true, identified || field.identifies()
			}
		}
		if identified && len(fields) > most && countAddresses(row) == 0 && (len(fields) > 1 || seen <= loneDepth) {
			header, most = i+1, len(fields)
		}
	}
	return header, most
}

// repeats reports whether a different neighbouring row has the same cell, as in a column that says "student" of everybody.
func repeats(rows [][]string, i, j int) bool {
	for _, k := range []int{i - 1, i + 1} {
		if k >= 0 && k < len(rows) && j < len(rows[k]) && rows[k][j] == rows[i][j] && !slices.Equal(rows[k], rows[i]) {
			return true
		}
	}
	return false
}
