// The words that completion knows without the project: those that a first course meets.

export interface Vocabulary {
  keywords: string;
  builtins: string;
  /** What may follow a dot. */
  members: string;
}

const python: Vocabulary = {
  keywords: `and as assert async await break case class continue def del elif else except False
    finally for from global if import in is lambda match None nonlocal not or pass raise return
    True try while with yield`,
  builtins: `abs all any bin bool chr dict divmod enumerate filter float format hex input int
    isinstance iter len list map max min next open ord pow print range repr reversed round self set
    sorted str sum super tuple type zip __init__ __main__ __name__ __str__ Exception EOFError
    FileNotFoundError IndexError KeyError TypeError ValueError ZeroDivisionError collections
    itertools math random string turtle`,
  members: `add append capitalize clear close copy count endswith extend find format get index
    insert isalpha isdigit islower isupper items join keys lower lstrip pop read readline readlines
    remove replace reverse rstrip setdefault sort split splitlines startswith strip title update
    upper values write`,
};

const javascript: Vocabulary = {
  keywords: `async await break case catch class const constructor continue default delete else
    export extends false finally for function import instanceof let new null return static super
    switch this throw true try typeof undefined while yield`,
  builtins: `Array BigInt Boolean console Date Error Infinity isNaN JSON Map Math module Number
    Object parseFloat parseInt process Promise RegExp require Set setTimeout String`,
  members: `abs ceil concat endsWith entries every exports filter find findIndex floor forEach from
    get has includes indexOf join keys length log map max min parse pop push random readFileSync
    reduce replace reverse round set shift size slice some sort splice split sqrt startsWith
    stringify substring toFixed toLowerCase toString toUpperCase trim values`,
};

const java: Vocabulary = {
  keywords: `abstract boolean break byte case catch char class continue default double else enum
    extends false final finally float for implements import instanceof int interface long new null
    package private protected public record return short static super switch this throw throws true
    try var void while`,
  builtins: `ArrayList Arrays Boolean Character Collections Double Exception HashMap HashSet
    IllegalArgumentException Integer LinkedList List Long Map Math Object Override Random Scanner
    Set String StringBuilder System TreeMap`,
  members: `abs add append charAt compareTo contains containsKey equals format get getOrDefault
    hasNext hasNextInt hasNextLine indexOf isEmpty keySet length max min next nextDouble nextInt
    nextLine out parseDouble parseInt pow print printf println put remove set size sort split sqrt
    substring toCharArray toLowerCase toString toUpperCase trim valueOf`,
};

const c: Vocabulary = {
  keywords: `bool break case char const continue default define double else enum extern false float
    for include int long return short signed sizeof static struct switch true typedef union unsigned
    void while`,
  builtins: `calloc EOF exit fclose fgets FILE fopen fprintf free getchar isalpha isdigit malloc
    memcpy memset NULL printf putchar puts qsort realloc scanf size_t snprintf sqrt stderr stdin
    stdio stdlib stdout strcat strcmp strcpy strlen tolower toupper`,
  members: "",
};

const cpp: Vocabulary = {
  keywords: `${c.keywords} auto catch class constexpr delete namespace new nullptr operator override
    private protected public template this throw try typename using virtual`,
  builtins: `${c.builtins} algorithm cerr cin cout endl getline iostream map max min pair queue
    reverse set setprecision sort stack std stoi string swap to_string unordered_map vector`,
  members: `at back begin clear count empty end erase find first front insert length pop pop_back
    push push_back resize second size substr top`,
};

const go: Vocabulary = {
  keywords: `break case chan const continue default defer else false for func import interface map
    nil package range return select struct switch true type var`,
  builtins: `append bool bufio byte cap copy delete error float64 fmt int int64 len make max min new
    panic rune slices strconv string strings`,
  members: `Atoi Contains Errorf Fields Itoa Join NewReader NewScanner Print Printf Println Scan Sort
    Split Sprintf Stdin Text TrimSpace`,
};

const rust: Vocabulary = {
  keywords: `break const continue else enum false for impl let loop match mod move mut pub return
    self Self static struct trait true type use where while`,
  builtins: `bool Box char Err f64 format HashMap i32 i64 None Option print println Result Some
    stdin String u32 u64 usize Vec vec`,
  members: `chars clone collect contains expect filter insert is_empty iter len lines map parse pop
    push read_line sort split_whitespace sum to_string trim unwrap`,
};

const byFile: [RegExp, Vocabulary][] = [
  [/\.py$/, python],
  [/\.[cm]?[jt]s$/, javascript],
  [/\.java$/, java],
  [/\.c$/, c],
  [/\.(cc|cpp|cxx|h|hpp)$/, cpp],
  [/\.go$/, go],
  [/\.rs$/, rust],
];

/** Undefined for a file that is not code. */
export function vocabularyOf(name: string): Vocabulary | undefined {
  return byFile.find(([pattern]) => pattern.test(name))?.[1];
}
