package dev.footfall.cli;

import dev.footfall.testing.Project;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** Packs the classes under test, with a launcher, for a {@link Guest} to copy to its disk. */
final class GuestLauncher {
  /** The jars of the class path that the command needs. */
  private static final String LIBRARIES =
      "(footfall-core|hppc|zstd-jni|iced-x86|xz|jackson-core|picocli)-.*\\.jar";

  private static final String SCRIPT =
      """
      #!/bin/sh
      set -eu
      . /opt/footfall/launch.sh
      java=$JAVA_HOME/bin/java jar=/opt/footfall/footfall.jar cache=
      # Under emulation, verifying classes would take much of a short run.
      FOOTFALL_JAVA_OPTS="-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote ${FOOTFALL_JAVA_OPTS:-}"
      launch "$@"
      """;

  private GuestLauncher() {}

  static Path writeTo(Path directory) throws IOException {
    Files.createDirectories(directory);
    List<Path> classes = new ArrayList<>();
    List<String> libraries = new ArrayList<>();
    for (String element : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(element);
      if (Files.isDirectory(path)) {
        classes.add(path);
      } else if (path.getFileName().toString().matches(LIBRARIES)) {
        Files.copy(path, directory.resolve(path.getFileName()));
        libraries.add(path.getFileName().toString());
      }
    }
    writeJar(directory.resolve("footfall.jar"), classes, libraries);
    Files.copy(Project.root().resolve("scripts/launch.sh"), directory.resolve("launch.sh"));
    Files.writeString(directory.resolve("footfall"), SCRIPT).toFile().setExecutable(true, false);
    return directory;
  }

  private static void writeJar(Path file, List<Path> classes, List<String> libraries)
      throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(Attributes.Name.CLASS_PATH, String.join(" ", libraries));
    Set<String> taken = new HashSet<>(Set.of("META-INF/MANIFEST.MF", "module-info.class"));
    try (JarOutputStream jar =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), manifest)) {
      jar.setLevel(Deflater.NO_COMPRESSION);
      for (Path root : classes) {
        try (Stream<Path> walk = Files.walk(root)) {
          for (Path member : walk.filter(Files::isRegularFile).toList()) {
            String name = root.relativize(member).toString();
            if (taken.add(name)) {
              jar.putNextEntry(new JarEntry(name));
              Files.copy(member, jar);
            }
          }
        }
      }
    }
  }
}
