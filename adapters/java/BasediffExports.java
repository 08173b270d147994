import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** Lists the methods of a jar or of some classes that may be a codec. It initializes none of the classes. */
final class BasediffExports {
    /** For each type of input, the argument, with `{}` for the bytes or the string. */
    private static final Map<Class<?>, String> INPUTS = Map.of(
            byte[].class, "{}",
            ByteBuffer.class, "java.nio.ByteBuffer.wrap({})",
            String.class, "{}",
            CharSequence.class, "{}",
            char[].class, "{}.toCharArray()");
    private static final Map<Class<?>, List<String>> SETTINGS = Map.of(boolean.class, List.of("false", "true"), int.class, List.of("0"));

    private final Pattern codec;
    private final List<String> exports = new ArrayList<>();
    /** Those that only reflection can call. They count where no other can be called. */
    private final List<String> hidden = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private boolean hasCall;

    private BasediffExports(String pattern) {
        codec = Pattern.compile(pattern);
    }

    /** The request has a line each for the pattern of a codec's name, and for a jar or the names of classes. */
    static String list(byte[] request) throws java.io.IOException {
        String[] lines = new String(request, java.nio.charset.StandardCharsets.UTF_8).split("\n");
        BasediffExports listing = new BasediffExports(lines[0]);
        String version = null;
        if (lines.length == 2 && lines[1].endsWith(".jar")) {
            version = listing.addJar(lines[1]);
        } else {
            Arrays.stream(lines).skip(1).forEach(listing::addNamed);
        }
        if (!listing.hasCall) {
            listing.exports.addAll(listing.hidden);
        }
        return "{\"exports\": " + listing.exports + ", \"failures\": " + listing.failures + ", \"version\": " + quoted(version) + "}";
    }

    /** Returns the version that the jar states. */
    private String addJar(String path) throws java.io.IOException {
        List<String> versions = new ArrayList<>();
        try (JarFile jar = new JarFile(path)) {
            for (String key : List.of("Implementation-Version", "Bundle-Version")) {
                versions.add(jar.getManifest() == null ? null : jar.getManifest().getMainAttributes().getValue(key));
            }
            for (JarEntry entry : jar.stream().sorted(Comparator.comparing(JarEntry::getName)).toArray(JarEntry[]::new)) {
                String name = entry.getName();
                if (name.matches("[\\w/]+\\.class")) {
                    addNamed(name.substring(0, name.length() - ".class".length()).replace('/', '.'));
                } else if (name.endsWith("/pom.properties")) {
                    java.util.Properties properties = new java.util.Properties();
                    properties.load(jar.getInputStream(entry));
                    versions.add(properties.getProperty("version"));
                }
            }
        }
        return versions.stream().filter(it -> it != null).findFirst().orElse(null);
    }

    private void addNamed(String name) {
        try {
            Class<?> type = Class.forName(name, false, BasediffExports.class.getClassLoader());
            if (type.getClassLoader() != BasediffExports.class.getClassLoader()) {
                throw new LinkageError("the JDK has a class of this name, which takes its place");
            }
            addClass(type);
        } catch (ClassNotFoundException | LinkageError | SecurityException error) {
            if (isNamed(name.substring(name.lastIndexOf('.') + 1))) {
                failures.add("{\"module\": " + quoted(name) + ", \"why\": " + quoted(error + "; put what it needs on CLASSPATH") + "}");
            }
        }
    }

    private boolean isNamed(String name) {
        return codec.matcher(name).find();
    }

    /** Whether the adapter can name it. That stands in the package without a name. */
    private static boolean isVisible(int modifiers, Class<?> owner) {
        boolean isOpen = Modifier.isPublic(modifiers) || (!Modifier.isPrivate(modifiers) && owner.getPackageName().isEmpty());
        return isOpen && owner.getCanonicalName() != null;
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers(), type) && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(Member member) {
        return isVisible(member.getModifiers(), member.getDeclaringClass());
    }

    private static <T> List<T> sorted(T[] members) {
        return Arrays.stream(members).sorted(Comparator.comparing(Object::toString)).collect(java.util.stream.Collectors.toList());
    }

    private void addClass(Class<?> type) {
        String name = type.getCanonicalName();
        for (Method method : sorted(type.getDeclaredMethods())) {
            boolean isStatic = Modifier.isStatic(method.getModifiers());
            if (isStatic) {
                addMethod(type, name, method);
            }
            if (isStatic && method.getParameterCount() == 0 && isVisible(type) && isVisible(method)) {
                addInstance(type, name + "." + method.getName() + "()", method.getReturnType());
            }
        }
        for (Field field : sorted(type.getDeclaredFields())) {
            if (Modifier.isStatic(field.getModifiers()) && isVisible(type) && isVisible(field)) {
                addInstance(type, name + "." + field.getName(), field.getType());
            }
        }
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        boolean canBeMade = Arrays.stream(type.getDeclaredConstructors()).anyMatch(it -> it.getParameterCount() == 0 && isVisible(it));
        if (canBeMade && isVisible(type) && !isInner && !Modifier.isAbstract(type.getModifiers())) {
            addMethodsOf(type, "new " + name + "()");
        }
        sorted(type.getDeclaredClasses()).forEach(this::addClass);
    }

    /** The methods of what a factory returns, or of a constant. */
    private void addInstance(Class<?> holder, String receiver, Class<?> type) {
        if (isNamed(holder.getSimpleName()) && type.getClassLoader() == holder.getClassLoader() && isVisible(type)) {
            addMethodsOf(type, receiver);
        }
    }

    private void addMethodsOf(Class<?> type, String receiver) {
        List<Method> methods = sorted(type.getMethods());
        sorted(type.getDeclaredMethods()).stream().filter(it -> isVisible(it) && !methods.contains(it)).forEach(methods::add);
        for (Method method : methods) {
            if (!Modifier.isStatic(method.getModifiers()) && method.getDeclaringClass().getClassLoader() == type.getClassLoader()) {
                addMethod(type, receiver, method);
            }
        }
    }

    private void addMethod(Class<?> type, String receiver, Method method) {
        List<Class<?>> parameters = List.of(method.getParameterTypes());
        boolean isCandidate = isNamed(method.getName()) || isNamed(receiver.substring(type.getPackageName().length()));
        if (method.isSynthetic() || !isCandidate || givesNoBytes(method) || parameters.stream().noneMatch(INPUTS::containsKey)) {
            return;
        }
        boolean isVisible = isVisible(type) && isVisible(method);
        boolean takesBytes = parameters.get(0) == byte[].class || parameters.get(0) == ByteBuffer.class;
        List<String> rests = INPUTS.containsKey(parameters.get(0)) && INPUTS.containsKey(method.getReturnType()) ? rests(method) : List.of();
        for (String rest : rests.isEmpty() ? List.of("") : rests) {
            String arguments = INPUTS.get(parameters.get(0)) + rest;
            String call = isVisible ? receiver + "." + method.getName() + "(" + arguments + ")" : byReflection(method, arguments);
            boolean isGuess = !rest.isEmpty() && !rest.endsWith("length");
            hasCall |= isVisible && !rests.isEmpty();
            (isVisible ? exports : hidden).add("{\"call\": " + quoted(rests.isEmpty() ? "" : call)
                    + ", \"owner\": " + quoted(receiver + (isGuess ? rest.substring(1) : ""))
                    + ", \"module\": " + quoted(type.getPackageName())
                    + ", \"name\": " + quoted(method.getName())
                    + ", \"takes\": " + quoted(takesBytes ? "bytes" : "str")
                    + ", \"is_deprecated\": " + method.isAnnotationPresent(Deprecated.class)
                    + ", \"may_need_more\": " + (isGuess || !isVisible)
                    + ", \"is_picked\": true}");
        }
    }

    /** Whether it takes just its input, and returns a fact about that. A number may be the length of what it wrote in place. */
    private static boolean givesNoBytes(Method method) {
        Class<?> result = method.getReturnType();
        if (method.getParameterCount() != 1) {
            return false;
        }
        boolean takesString = CharSequence.class.isAssignableFrom(method.getParameterTypes()[0]);
        return result == boolean.class || result.isEnum() || (result.isPrimitive() && takesString);
    }

    /** Each way to fill in the parameters after the first. There is none if another method of its name needs fewer. */
    private static List<String> rests(Method method) {
        List<Class<?>> parameters = List.of(method.getParameterTypes());
        for (Method other : method.getDeclaringClass().getDeclaredMethods()) {
            boolean isShorter = other.getParameterCount() == 1 && parameters.size() > 1 && other.getParameterTypes()[0] == parameters.get(0);
            if (isShorter && other.getName().equals(method.getName()) && other.getModifiers() == method.getModifiers()) {
                return List.of();
            }
        }
        if (parameters.equals(List.of(byte[].class, int.class, int.class))) {
            return List.of(", 0, {}.length");
        }
        List<String> rests = new ArrayList<>();
        if (parameters.size() == 1) {
            rests.add("");
        } else if (parameters.size() == 2) {
            SETTINGS.getOrDefault(parameters.get(1), List.of()).forEach(value -> rests.add(", " + value));
        }
        return rests;
    }

    private static String byReflection(Method method, String arguments) {
        StringBuilder types = new StringBuilder();
        Arrays.stream(method.getParameterTypes()).forEach(it -> types.append(", ").append(it.getCanonicalName()).append(".class"));
        return "{ java.lang.reflect.Method method = Class.forName(\"" + method.getDeclaringClass().getName() + "\")"
                + ".getDeclaredMethod(\"" + method.getName() + "\"" + types + "); method.setAccessible(true);"
                + " try { return method.invoke(null, new Object[] {" + arguments + "}); }"
                + " catch (java.lang.reflect.InvocationTargetException thrown) {"
                + " if (thrown.getCause() instanceof Error) throw (Error) thrown.getCause(); throw (Exception) thrown.getCause(); } }";
    }

    private static String quoted(String text) {
        return text == null ? "null" : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", " ") + '"';
    }
}
