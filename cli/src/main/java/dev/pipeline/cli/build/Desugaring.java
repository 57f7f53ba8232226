package dev.pipeline.cli.build;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Run by the build: turns the lambdas and the methods of records in the installed jars into plain code. Java would link each one at
 * its first use, through method handles, which are slow to make, and slow to run without the optimising compiler.
 */
public final class Desugaring {
    private static final String SUFFIX = ".class";

    private Desugaring() {}

    /** Takes the folder of the jars. */
    public static void main(String[] arguments) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(arguments[0]), "pipeline-*.jar")) {
            for (Path jar : jars) {
                Files.write(jar, rewritten(jar));
            }
        }
    }

    private static byte[] rewritten(Path jar) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipFile old = new ZipFile(jar.toFile());
                ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (ZipEntry entry : old.stream().toList()) {
                byte[] content = old.getInputStream(entry).readAllBytes();
                Map<String, byte[]> files =
                        entry.getName().endsWith(SUFFIX) ? of(content) : Map.of(entry.getName(), content);
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    ZipEntry written = new ZipEntry(file.getKey());
                    written.setTimeLocal(entry.getTimeLocal());
                    out.putNextEntry(written);
                    out.write(file.getValue());
                }
            }
        }
        return bytes.toByteArray();
    }

    /** The files that take the place of one class file. */
    static Map<String, byte[]> of(byte[] classFile) {
        ClassNode host = new ClassNode();
        new ClassReader(classFile).accept(host, 0);
        List<ClassNode> classes = new ArrayList<>(List.of(host));
        for (MethodNode method : List.copyOf(host.methods)) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site && LambdaClass.isFor(site)) {
                    ClassNode lambda = new LambdaClass(host, site, classes.size()).define();
                    method.instructions.set(
                            site, new MethodInsnNode(INVOKESTATIC, lambda.name, LambdaClass.FACTORY, site.desc));
                    classes.add(lambda);
                } else if (instruction instanceof InvokeDynamicInsnNode site && RecordMethods.isFor(site)) {
                    RecordMethods.replace(host, method);
                }
            }
        }
        Map<String, byte[]> files = new TreeMap<>();
        for (ClassNode each : classes) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            each.accept(writer);
            files.put(each.name + SUFFIX, writer.toByteArray());
        }
        return files;
    }
}
