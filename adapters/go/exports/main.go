// Lists the functions and methods of a module's packages that take text or bytes and return them.
// It reads the compiler's export data, and runs none of their code.
// Its arguments are the pattern for the names of unexported functions that are listed too, and the packages.
package main

import (
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
)

type export struct {
	Import string `json:"import"`
	Call   string `json:"call"`
	Owner  string `json:"owner"`
	Name   string `json:"name"`
	Takes  string `json:"takes,omitempty"`
	// By Go's convention, a function whose name starts with "Must" rejects its input by a panic.
	Panics bool   `json:"panics"`
	Route  string `json:"route,omitempty"`
}

type failure struct {
	Module string `json:"module"`
	Why    string `json:"why"`
}

type listing struct {
	Exports  []export  `json:"exports"`
	Failures []failure `json:"failures"`
	// The name of the package that is being listed, and what the adapter calls it.
	name, alias string
}

// kind is "bytes", "str", or empty for any other type.
func kind(t types.Type) string {
	return map[string]string{"[]byte": "bytes", "[]uint8": "bytes", "string": "str"}[t.Underlying().String()]
}

// converted is the input as a parameter takes it. A string has to be converted to a named type.
func (l *listing) converted(function *types.Func, t types.Type) string {
	if named, isNamed := t.(*types.Named); isNamed && kind(t) == "str" && named.Obj().Pkg() == function.Pkg() && named.Obj().Exported() {
		return fmt.Sprintf("%s.%s({})", l.alias, named.Obj().Name())
	}
	return "{}"
}

func (l *listing) describe(statement, owner string, function *types.Func) export {
	signature := function.Type().(*types.Signature)
	parameters, results := signature.Params(), signature.Results()
	required := parameters.Len()
	if signature.Variadic() {
		required--
	}
	found := export{Import: statement, Owner: owner, Name: function.Name(), Panics: strings.HasPrefix(strings.ToLower(function.Name()), "must")}
	if required == 1 && results.Len() > 0 && kind(results.At(0).Type()) != "" && kind(parameters.At(0).Type()) != "" {
		input := l.converted(function, parameters.At(0).Type())
		found.Call, found.Takes = fmt.Sprintf("%s.%s(%s)", owner, function.Name(), input), kind(parameters.At(0).Type())
	}
	return found
}

func (l *listing) add(statement, owner string, function *types.Func) {
	if function.Exported() {
		l.Exports = append(l.Exports, l.describe(statement, owner, function))
	}
}

func (l *listing) addMethods(statement, receiver string, t types.Type) {
	methods := types.NewMethodSet(t)
	for at := 0; at < methods.Len(); at++ {
		l.add(statement, receiver, methods.At(at).Obj().(*types.Func))
	}
}

// statement imports the package that is being listed. It has the package's name wherever its path does not end so.
func (l *listing) statement(path string) string {
	if strings.HasSuffix("/"+path, "/"+l.alias) && l.alias == l.name {
		return fmt.Sprintf("import %q", path)
	}
	return fmt.Sprintf("import %s %q", l.alias, path)
}

func (l *listing) addPackage(pkg *types.Package, alias string) {
	l.name, l.alias = pkg.Name(), alias
	statement, scope := l.statement(pkg.Path()), pkg.Scope()
	for _, name := range scope.Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := scope.Lookup(name).(type) {
		case *types.Func:
			l.add(statement, alias, object)
			signature := object.Type().(*types.Signature)
			if strings.HasPrefix(name, "New") && signature.Params().Len() == 0 && signature.Results().Len() == 1 {
				l.addMethods(statement, alias+"."+name+"()", signature.Results().At(0).Type())
			}
		case *types.Var, *types.Const:
			l.addMethods(statement, alias+"."+name, object.Type())
			if _, isVariable := object.(*types.Var); isVariable && types.NewMethodSet(object.Type()).Len() == 0 {
				l.addMethods(statement, alias+"."+name, types.NewPointer(object.Type()))
			}
		case *types.TypeName:
			if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct && fields.NumFields() == 0 {
				l.addMethods(statement, "new("+alias+"."+name+")", types.NewPointer(object.Type()))
			}
		}
	}
}

func main() {
	format := "{{.ImportPath}}\t{{.Export}}\t{{if not .DepOnly}}{{.Name}}{{end}}\t{{.Dir}}\t{{join .GoFiles \"/\"}}"
	list := exec.Command("go", "list", "-e", "-export", "-deps", "-f", format, "--", os.Args[2])
	var complaints strings.Builder
	list.Stderr = &complaints
	output, _ := list.Output()
	result := listing{Exports: []export{}, Failures: []failure{}}
	if complaints.Len() > 0 {
		result.Failures = append(result.Failures, failure{os.Args[2], complaints.String()})
	}
	files, taken := map[string]string{}, map[string]int{}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for _, line := range strings.Split(string(output), "\n") {
		if fields := strings.Split(line, "\t"); len(fields) == 5 {
			path, name := fields[0], fields[2]
			if files[path] = fields[1]; name == "" || name == "main" {
				continue
			}
			pkg, err := reader.Import(path)
			if err != nil {
				result.Failures = append(result.Failures, failure{path, "it does not compile"})
				continue
			}
			if taken[name]++; taken[name] > 1 || name == "data" || name == "text" {
				name += fmt.Sprint(taken[name])
			}
			first := len(result.Exports)
			result.addPackage(pkg, name)
			result.addUnexported(path, fields[3], strings.Split(fields[4], "/"), reader, result.Exports[first:])
		}
	}
	if json.NewEncoder(os.Stdout).Encode(result) != nil {
		os.Exit(1)
	}
}
