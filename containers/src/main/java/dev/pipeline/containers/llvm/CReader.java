package dev.pipeline.containers.llvm;

import static org.bytedeco.llvm.global.clang.*;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.TypeNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.clang.*;

/** Turns what Clang has parsed into {@link Declarations}. */
final class CReader {
    /** Clang's own tag for the state of a {@code va_list} on AArch64. It gets the tag that it has elsewhere, and plain names for its fields. */
    private static final String ARM_LIST = "__va_list";

    private final Declarations found = Declarations.empty();
    private final Set<String> begun = new HashSet<>();

    /** The tags that stand in for none, by where the definition is. */
    private final Map<String, String> madeUpTags = new HashMap<>();

    CSource read(CXTranslationUnit unit) {
        List<CSource.Problem> errors = new ArrayList<>();
        for (int i = 0; i < clang_getNumDiagnostics(unit); i++) {
            CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
            if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
                errors.add(at(clang_getDiagnosticLocation(diagnostic), text(clang_getDiagnosticSpelling(diagnostic))));
            }
            clang_disposeDiagnostic(diagnostic);
        }
        List<CSource.Placed> inText = new ArrayList<>();
        Set<Path> included = new LinkedHashSet<>();
        for (CXCursor cursor : children(clang_getTranslationUnitCursor(unit))) {
            int kind = cursor.kind();
            if (kind == CXCursor_InclusionDirective) {
                CXFile file = clang_getIncludedFile(cursor);
                if (file != null) {
                    included.add(Path.of(text(clang_getFileName(file))));
                }
            } else if (errors.isEmpty() && (kind == CXCursor_FunctionDecl || kind == CXCursor_VarDecl)) {
                Declared declared = declared(cursor);
                found.named().putIfAbsent(declared.name(), declared);
                CXSourceLocation location = clang_getCursorLocation(cursor);
                int[] line = new int[1];
                CXFile file = new CXFile();
                clang_getExpansionLocation(location, file, line, new int[1], new int[1]);
                if (text(clang_getFileName(file)).equals("model.c")) {
                    inText.add(new CSource.Placed(line[0], declared));
                }
            } else if (errors.isEmpty()
                    && Set.of(CXCursor_TypedefDecl, CXCursor_StructDecl, CXCursor_UnionDecl, CXCursor_EnumDecl)
                            .contains(kind)) {
                typeOf(clang_getCursorType(cursor));
            }
        }
        return new CSource(found, inText, errors, List.copyOf(included));
    }

    private Declared declared(CXCursor cursor) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
            names.add(name(clang_Cursor_getArgument(cursor, i)).replaceFirst("^_+(?=[a-z])", ""));
        }
        CXType type = clang_getCursorType(cursor);
        boolean isNoreturn = cursor.kind() == CXCursor_FunctionDecl
                && text(clang_getCursorPrettyPrinted(cursor, null)).matches("(?s).*(_Noreturn|\\(noreturn\\)).*");
        return new Declared(
                name(cursor),
                typeOf(type),
                names,
                isNoreturn || text(clang_getTypeSpelling(type)).endsWith("((noreturn))"),
                false);
    }

    private CType typeOf(CXType type) {
        int bits = (int) (Byte.SIZE * clang_Type_getSizeOf(type));
        return switch (type.kind()) {
            case CXType_Void -> Basic.NONE;
            case CXType_Bool -> Basic.BOOL;
            case CXType_Char_U,
                    CXType_UChar,
                    CXType_UShort,
                    CXType_UInt,
                    CXType_ULong,
                    CXType_ULongLong,
                    CXType_UInt128 -> new CType.Int(bits, false);
            case CXType_Char_S, CXType_SChar, CXType_Short, CXType_Int, CXType_Long, CXType_LongLong, CXType_Int128 ->
                new CType.Int(bits, true);
            case CXType_Float, CXType_Double -> new CType.Real(bits);
            case CXType_LongDouble -> new CType.Real(80);
            case CXType_Pointer -> pointerTo(clang_getPointeeType(type));
            case CXType_ConstantArray, CXType_IncompleteArray, CXType_VariableArray ->
                new CType.Array(typeOf(clang_getArrayElementType(type)), Math.max(0, clang_getArraySize(type)));
            case CXType_Elaborated -> typeOf(clang_Type_getNamedType(type));
            case CXType_Typedef -> typedef(clang_getTypeDeclaration(type));
            case CXType_Record -> struct(clang_getTypeDeclaration(type), "");
            case CXType_Enum -> enumeration(clang_getTypeDeclaration(type), "");
            case CXType_FunctionProto, CXType_FunctionNoProto -> function(type);
            case CXType_Complex -> new CType.Array(typeOf(clang_getElementType(type)), 2);
            default -> {
                CXType plain = clang_getCanonicalType(type);
                yield plain.kind() != type.kind()
                        ? typeOf(plain)
                        : bits == 2 * Long.SIZE
                                ? new CType.Vector(Basic.U64, 2)
                                : new CType.Array(Basic.U8, Math.max(0, bits / Byte.SIZE));
            }
        };
    }

    private CType pointerTo(CXType target) {
        return new CType.Pointer(typeOf(target), clang_isConstQualifiedType(target) != 0, "");
    }

    private CType function(CXType type) {
        List<CType> parameters = new ArrayList<>();
        for (int i = 0; i < clang_getNumArgTypes(type); i++) {
            CXType given = clang_getArgType(type, i);
            CXType plain = clang_getCanonicalType(given);
            CType written = typeOf(given);
            // A union of pointers is how a header says that any of them will do.
            CType parameter = found.structOf(written)
                    .filter(each -> each.isUnion()
                            && !each.fields().isEmpty()
                            && each.name().endsWith("_ARG"))
                    .map(each -> each.types().get(0))
                    .orElse(written);
            parameters.add(
                    parameter instanceof CType.Array array && plain.kind() != CXType_Complex
                            ? new CType.Pointer(array.element())
                            : parameter instanceof CType.Function ? new CType.Pointer(parameter) : parameter);
        }
        return new CType.Function(
                typeOf(clang_getResultType(type)), parameters, clang_isFunctionTypeVariadic(type) != 0);
    }

    /** The C library's names with two underscores mostly stand behind a plain one, which is the one to show. */
    private CType typedef(CXCursor cursor) {
        String name = name(cursor);
        CXType meant = clang_getTypedefDeclUnderlyingType(cursor);
        CXCursor declaration = clang_getTypeDeclaration(meant);
        CType type = declaration.kind() == CXCursor_EnumDecl
                ? enumeration(declaration, name)
                : declaration.kind() == CXCursor_StructDecl || declaration.kind() == CXCursor_UnionDecl
                        ? struct(declaration, name)
                        : typeOf(meant);
        return TypeNames.typedef(name, type, found);
    }

    private CType struct(CXCursor cursor, String typedef) {
        CType.Tagged type = new CType.Tagged(tagOf(cursor, typedef), cursor.kind() == CXCursor_UnionDecl, "");
        CXType own = clang_getCursorType(cursor);
        if (clang_Type_getSizeOf(own) >= 0 && begun.add(type.key())) {
            List<Struct.Field> fields = new ArrayList<>();
            for (CXCursor member : fieldsOf(own)) {
                long bit = clang_Cursor_getOffsetOfField(member);
                int width = Math.max(0, clang_getFieldDeclBitWidth(member));
                CXType memberType = clang_getCursorType(member);
                String name = TypeNames.isIdentifier(name(member)) ? name(member) : "anonymous_" + fields.size();
                if (width > 0 || clang_Cursor_isBitField(member) == 0) {
                    fields.add(new Struct.Field(
                            name(cursor).equals(ARM_LIST) ? name.replaceFirst("^__", "") : name,
                            bit / Byte.SIZE,
                            width > 0 ? 1 : Math.max(0, clang_Type_getSizeOf(memberType)),
                            typeOf(memberType),
                            (int) (bit % Byte.SIZE),
                            width));
                }
            }
            found.types().put(type.key(), new Struct(type.tag(), type.isUnion(), clang_Type_getSizeOf(own), fields));
        }
        return type;
    }

    private CType enumeration(CXCursor cursor, String typedef) {
        Map<String, Long> constants = new LinkedHashMap<>();
        children(clang_getCursorDefinition(cursor)).stream()
                .filter(child -> child.kind() == CXCursor_EnumConstantDecl)
                .forEach(child -> constants.put(name(child), clang_getEnumConstantDeclValue(child)));
        return TypeNames.enumeration(
                tagOf(cursor, typedef),
                constants.isEmpty() ? Basic.U32 : typeOf(clang_getEnumDeclIntegerType(cursor)),
                constants,
                found);
    }

    /** One without a tag goes by its typedef, or else by its members, so that every file that defines it gives the same. */
    private String tagOf(CXCursor cursor, String typedef) {
        String name = name(cursor).equals(ARM_LIST) ? ARM_LIST + "_tag" : name(cursor);
        return TypeNames.isIdentifier(name)
                ? name
                : madeUpTags.computeIfAbsent(
                        name + text(clang_getCursorUSR(cursor)),
                        unused -> typedef.isEmpty()
                                ? TypeNames.tagFor(
                                        children(cursor).stream()
                                                .map(CReader::name)
                                                .filter(TypeNames::isIdentifier)
                                                .toList(),
                                        clang_Type_getSizeOf(clang_getCursorType(cursor)))
                                : typedef);
    }

    private static List<CXCursor> children(CXCursor parent) {
        List<CXCursor> children = new ArrayList<>();
        try (CXCursorVisitor visitor = new CXCursorVisitor() {
            @Override
            public int call(CXCursor child, CXCursor unusedParent, CXClientData unusedData) {
                if (child.kind() != CXCursor_MacroDefinition && child.kind() != CXCursor_MacroExpansion) {
                    children.add(new CXCursor().put(child));
                }
                return CXChildVisit_Continue;
            }
        }) {
            clang_visitChildren(parent, visitor, null);
        }
        return children;
    }

    private static List<CXCursor> fieldsOf(CXType struct) {
        List<CXCursor> fields = new ArrayList<>();
        try (CXFieldVisitor visitor = new CXFieldVisitor() {
            @Override
            public int call(CXCursor field, CXClientData unusedData) {
                fields.add(new CXCursor().put(field));
                return CXVisit_Continue;
            }
        }) {
            clang_Type_visitFields(struct, visitor, null);
        }
        return fields;
    }

    private static CSource.Problem at(CXSourceLocation location, String message) {
        CXString file = new CXString();
        int[] line = new int[1];
        clang_getPresumedLocation(location, file, line, new int[1]);
        return new CSource.Problem(text(file), line[0], message);
    }

    private static String name(CXCursor cursor) {
        return text(clang_getCursorSpelling(cursor));
    }

    private static String text(CXString string) {
        BytePointer bytes = clang_getCString(string);
        String text = bytes == null ? "" : Llvm.string(bytes, BytePointer.strlen(bytes));
        clang_disposeString(string);
        return text;
    }
}
