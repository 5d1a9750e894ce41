package dev.footfall.internal.capture.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import java.io.File;

/** Tells what a program is without running it, since any program may be named as a runtime is. */
public record Executable(File file) {
  /** The file that its links lead to. */
  public File real() {
    return Caller.withoutLinks(file);
  }

  /** The name that tells what it is. A shim may be a link to its version manager. */
  public String tellingName() {
    return (isShim() ? file : real()).getName();
  }

  /** Whether pyenv, asdf, mise or their like put it in the place of the runtime that it starts. */
  public boolean isShim() {
    File directory = file.getAbsoluteFile().getParentFile();
    return directory != null && directory.getName().equals("shims");
  }

  /** The names of its dynamic symbols and libraries; empty for a script. */
  public String linkedNames() {
    try {
      Bytes names = ElfFile.open(file.toPath()).content(".dynstr");
      return new String(names.toArray(0, names.size()), ISO_8859_1);
    } catch (FootfallException noReadableElf) {
      return "";
    }
  }
}
