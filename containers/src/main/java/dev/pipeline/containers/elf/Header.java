package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.MachineNames;
import dev.pipeline.containers.image.MalformedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The file header, checked to be that of a 64-bit little-endian program, library or object file. */
record Header(
        int type,
        int machine,
        long entry,
        long programOffset,
        int programCount,
        long sectionOffset,
        int sectionCount,
        int sectionNamesIndex) {
    static final int TYPE_OBJECT = 1;

    private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};
    private static final int SIZE = 64;
    private static final int PROGRAM_HEADER_SIZE = 56;
    // Linux starts no program whose table is larger than 64 KiB.
    private static final int MAX_PROGRAM_HEADERS = 65_536 / PROGRAM_HEADER_SIZE;

    static Header read(byte[] file) {
        checkIdentity(file);
        Cursor in = new Cursor(file, 0, SIZE, "the ELF header").skip(16);
        int type = in.u16();
        int machine = in.u16();
        long entry = in.skip(4).i64();
        long programOffset = in.i64();
        long sectionOffset = in.i64();
        int programHeaderSize = in.skip(6).u16();
        int programCount = in.u16();
        int sectionCount = in.skip(2).u16();
        checkType(type);
        if (type != TYPE_OBJECT && (programHeaderSize != PROGRAM_HEADER_SIZE || programCount > MAX_PROGRAM_HEADERS)) {
            throw new MalformedImage(
                    "damaged: %d program headers of %d bytes".formatted(programCount, programHeaderSize));
        }
        return new Header(type, machine, entry, programOffset, programCount, sectionOffset, sectionCount, in.u16());
    }

    List<ProgramHeader> programHeaders(byte[] file) {
        Cursor in = new Cursor(file, programOffset, (long) programCount * PROGRAM_HEADER_SIZE, "the program headers");
        List<ProgramHeader> headers = new ArrayList<>();
        while (in.remaining() > 0) {
            headers.add(new ProgramHeader(
                    in.i32(), in.i32(), in.i64(), in.i64(), in.skip(8).i64(), in.i64(), in.i64()));
        }
        return List.copyOf(headers);
    }

    private static void checkIdentity(byte[] file) {
        Cursor identity = new Cursor(file, 0, 20, "the ELF header");
        if (!Arrays.equals(identity.bytes(MAGIC.length), MAGIC)) {
            throw new MalformedImage("not an ELF file");
        }
        int machine = identity.at(18).u16();
        int wordSize = identity.u8();
        if (wordSize != 2) {
            throw new MalformedImage(
                    wordSize == 1
                            ? "a program for 32-bit "
                                    + MachineNames.of(
                                                    identity.at(5).u8() == 2
                                                            ? Character.reverseBytes((char) machine)
                                                            : machine)
                                            .replace("32-bit ", "")
                            : "damaged: unknown ELF class " + wordSize);
        }
        int order = identity.u8();
        if (order != 1) {
            throw new MalformedImage(
                    order == 2
                            ? "a program for big-endian " + MachineNames.of(Character.reverseBytes((char) machine))
                            : "damaged: unknown byte order " + order);
        }
    }

    private static void checkType(int type) {
        if (type != TYPE_OBJECT && type != ElfFile.TYPE_EXECUTABLE && type != ElfFile.TYPE_SHARED) {
            throw new MalformedImage(type == 4 ? "a core dump, not a program" : "damaged: unknown ELF type " + type);
        }
    }
}
