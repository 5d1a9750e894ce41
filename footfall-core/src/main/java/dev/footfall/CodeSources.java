package dev.footfall;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the code that an input refers to is found, besides the usual places. Every reader takes one
 * through {@code sources}, and copies it. Not thread-safe.
 */
public final class CodeSources {
  private final List<Path> symbolDirs = new ArrayList<>();
  private final List<Path> jitFiles = new ArrayList<>();
  private @Nullable Path symfs;
  private @Nullable Path kallsyms;
  private boolean jitTiers;

  /** Only the usual places. */
  public CodeSources() {}

  /** Also looks in this directory for binaries and debug files. May be repeated. */
  public CodeSources symbolDir(Path directory) {
    symbolDirs.add(requireNonNull(directory));
    return this;
  }

  /** The directories that were added, in order. */
  public List<Path> symbolDirs() {
    return List.copyOf(symbolDirs);
  }

  /** Looks first in this copy of the recorded machine's file system. */
  public CodeSources symfs(Path directory) {
    symfs = requireNonNull(directory);
    return this;
  }

  /** The copy of the file system, if one was given. */
  public Optional<Path> symfs() {
    return Optional.ofNullable(symfs);
  }

  /** Names kernel code from this copy of the recorded machine's {@code /proc/kallsyms}. */
  public CodeSources kallsyms(Path file) {
    kallsyms = requireNonNull(file);
    return this;
  }

  /** The copy of the kernel's symbols, if one was given. */
  public Optional<Path> kallsyms() {
    return Optional.ofNullable(kallsyms);
  }

  /** Uses this JIT dump or perf map instead of looking for one. May be repeated. */
  public CodeSources jit(Path file) {
    jitFiles.add(requireNonNull(file));
    return this;
  }

  /** The dumps and maps that were added, in order. */
  public List<Path> jitFiles() {
    return List.copyOf(jitFiles);
  }

  /** Whether the compilations of a JIT's function are kept apart. The default is false. */
  public CodeSources jitTiers(boolean enabled) {
    jitTiers = enabled;
    return this;
  }

  /** Whether compilations are kept apart. */
  public boolean jitTiers() {
    return jitTiers;
  }
}
