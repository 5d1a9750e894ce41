import java.lang.classfile.AccessFlags;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.InnerClassesAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;

/**
 * Writes the jar that japicmp compares the library with: the exported classes without their code
 * and hidden members, so that its bytes change only with the declarations.
 *
 * <p>Its arguments are the directory of the library's classes and the jar.
 */
void main(String[] args) throws IOException {
  Path classes = Path.of(args[0]);
  ClassFile format = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
  try (Stream<Path> files = Files.walk(classes.resolve("dev/footfall"));
      ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
    for (Path file : files.sorted().toList()) {
      String name = classes.relativize(file).toString();
      if (name.endsWith(".class") && isExported(name)) {
        ClassModel type = format.parse(file);
        if (isVisible(type.flags())) {
          add(jar, name, format.transformClass(type, this::keepDeclarations));
        }
      }
    }
  }
}

void keepDeclarations(ClassBuilder stub, ClassElement element) {
  switch (element) {
    case MethodModel method when isVisible(method.flags()) ->
        stub.transformMethod(method, MethodTransform.dropping(CodeModel.class::isInstance));
    case FieldModel field when isVisible(field.flags()) -> stub.with(field);
    case FieldModel field when field.fieldName().equalsString("serialVersionUID") -> stub.with(field);
    case MethodModel _, FieldModel _, NestMembersAttribute _ -> {}
    // This also lists every nested class that the code merely uses.
    case InnerClassesAttribute nested ->
        stub.with(
            InnerClassesAttribute.of(
                nested.classes().stream()
                    .filter(inner -> inner.has(AccessFlag.PUBLIC))
                    .filter(inner -> isExported(inner.innerClass().asInternalName()))
                    .toList()));
    default -> stub.with(element);
  }
}

boolean isVisible(AccessFlags flags) {
  return flags.has(AccessFlag.PUBLIC) || flags.has(AccessFlag.PROTECTED);
}

boolean isExported(String name) {
  return name.startsWith("dev/footfall/") && !name.startsWith("dev/footfall/internal/");
}

/** Undated and not compressed, since the output of zlib differs between machines. */
void add(ZipOutputStream jar, String name, byte[] content) throws IOException {
  CRC32 checksum = new CRC32();
  checksum.update(content);
  ZipEntry entry = new ZipEntry(name);
  entry.setMethod(ZipEntry.STORED);
  entry.setSize(content.length);
  entry.setCrc(checksum.getValue());
  entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
  jar.putNextEntry(entry);
  jar.write(content);
}
