package dev.footfall.internal.demangle;

import org.jspecify.annotations.Nullable;

/** The C++ types that have a fixed code and never become substitutions. */
final class BuiltinTypes {
  private BuiltinTypes() {}

  /** Consumes a built-in type, if one is next. */
  static @Nullable String read(MangledText in) {
    int start = in.position();
    String type = in.accept('D') ? extended(in) : basic(in.next());
    if (type == null) {
      in.seek(start);
    }
    return type;
  }

  static @Nullable String basic(char code) {
    return switch (code) {
      case 'v' -> "void";
      case 'w' -> "wchar_t";
      case 'b' -> "bool";
      case 'c' -> "char";
      case 'a' -> "signed char";
      case 'h' -> "unsigned char";
      case 's' -> "short";
      case 't' -> "unsigned short";
      case 'i' -> "int";
      case 'j' -> "unsigned int";
      case 'l' -> "long";
      case 'm' -> "unsigned long";
      case 'x' -> "long long";
      case 'y' -> "unsigned long long";
      case 'n' -> "__int128";
      case 'o' -> "unsigned __int128";
      case 'f' -> "float";
      case 'd' -> "double";
      case 'e' -> "long double";
      case 'g' -> "__float128";
      case 'z' -> "...";
      default -> null;
    };
  }

  private static @Nullable String extended(MangledText in) {
    return switch (in.next()) {
      case 'a' -> "auto";
      case 'c' -> "decltype(auto)";
      case 'n' -> "std::nullptr_t";
      case 'u' -> "char8_t";
      case 's' -> "char16_t";
      case 'i' -> "char32_t";
      case 'h' -> "half";
      case 'f' -> "decimal32";
      case 'd' -> "decimal64";
      case 'e' -> "decimal128";
      case 'F' -> sizedFloat(in);
      case 'A' -> fixedPoint('A', in.next());
      case 'R' -> fixedPoint('R', in.next());
      case 'S' -> {
        Undecodable.unless(in.sees('D', "AR"));
        in.next();
        yield "_Sat ".concat(fixedPoint(in.next(), in.next()));
      }
      default -> null;
    };
  }

  private static String sizedFloat(MangledText in) {
    if (in.accept("16b")) {
      return "std::bfloat16_t";
    }
    String bits = in.digits();
    in.expect('_');
    return "_Float".concat(bits);
  }

  private static String fixedPoint(char kind, char size) {
    String prefix =
        switch (size) {
          case 's' -> "short ";
          case 't' -> "unsigned short ";
          case 'i' -> "";
          case 'j' -> "unsigned ";
          case 'l' -> "long ";
          case 'm' -> "unsigned long ";
          default -> throw new Undecodable();
        };
    return prefix.concat(kind == 'A' ? "_Accum" : "_Fract");
  }
}
