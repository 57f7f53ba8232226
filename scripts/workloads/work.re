int lex(const char *YYCURSOR) {
    const char *YYMARKER;
    /*!re2c
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = char;
    digits = [0-9]+;
    digits ("." digits)? ([eE] [+-]? digits)? { return 1; }
    'select' | 'from' | 'where' { return 2; }
    [a-zA-Z_] [a-zA-Z_0-9]* { return 3; }
    * { return 0; }
    */
}
