package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
)

// addUnexported lists the functions of a package that its export data leaves out.
// One that an exported codec uses is left out, as it may count on that to have checked its input.
func (l *listing) addUnexported(path, folder string, names []string, reader types.Importer, exported []export) {
	isCodec, positions := regexp.MustCompile(os.Args[1]).MatchString, token.NewFileSet()
	var files []*ast.File
	bodies, hasCandidate := map[string][]ast.Node{}, false
	for _, name := range names {
		file, err := parser.ParseFile(positions, filepath.Join(folder, name), nil, 0)
		if err != nil {
			return
		}
		files = append(files, file)
		for _, declaration := range file.Decls {
			if function, isFunction := declaration.(*ast.FuncDecl); isFunction && function.Body != nil {
				bodies[function.Name.Name] = append(bodies[function.Name.Name], function.Body)
				hasCandidate = hasCandidate || (!function.Name.IsExported() && isCodec(function.Name.Name))
			}
		}
	}
	if !hasCandidate {
		return
	}
	used := map[string]bool{}
	for _, found := range exported {
		if found.Call != "" && (isCodec(found.Name) || isCodec(found.Owner)) {
			markUsed(found.Name, bodies, used)
		}
	}

	// What it cannot check, such as cgo, has no bearing on these signatures.
	checker := types.Config{Importer: reader, IgnoreFuncBodies: true, Error: func(error) {}}
	pkg, _ := checker.Check(path, positions, files, nil)
	for _, name := range pkg.Scope().Names() {
		function, isFunction := pkg.Scope().Lookup(name).(*types.Func)
		if !isFunction || function.Exported() || used[name] || !isCodec(name) {
			continue
		}
		if found := l.describe(l.statement(path), l.alias, function); found.Call != "" {
			found.Route = "indirect"
			l.Exports = append(l.Exports, found)
		}
	}
}

func markUsed(name string, bodies map[string][]ast.Node, used map[string]bool) {
	if used[name] {
		return
	}
	used[name] = true
	for _, body := range bodies[name] {
		ast.Inspect(body, func(node ast.Node) bool {
			if identifier, isIdentifier := node.(*ast.Ident); isIdentifier {
				markUsed(identifier.Name, bodies, used)
			}
			return true
		})
	}
}
