<?php

// The adapter for PHP codecs. It reads the description from the environment.

/** Code that runs the imports, and returns a function for each expression. */
function basediff_source(): string
{
    $parameters = ['encode' => 'data', 'decode' => 'text', 'encode_chunks' => 'chunks', 'decode_chunks' => 'chunks'];
    $source = getenv('BASEDIFF_IMPORT') . "\n;return [";
    foreach ($parameters as $name => $parameter) {
        $code = rtrim((string) getenv('BASEDIFF_' . strtoupper($name)), "; \n");
        $source .= $code === '' ? '' : "'$name' => fn (\$$parameter) => ($code\n),";
    }
    return "$source];";
}

/** @return array<string, callable> */
function basediff_load(): array
{
    try {
        return eval(basediff_source());
    } catch (Throwable $error) {
        fwrite(STDERR, get_class($error) . ': ' . $error->getMessage() . "\n");
        exit(1);
    }
}

/** Whether code threw this TypeError. Such an error names the line of its `new`, and the engine's own does not. */
function basediff_is_deliberate(TypeError $error): bool
{
    $lines = is_file($error->getFile()) ? file($error->getFile()) : explode("\n", basediff_source());
    return get_class($error) !== 'TypeError' && !$error instanceof ArgumentCountError
        || preg_match('/new\s+\\\\?TypeError/', $lines[$error->getLine() - 1] ?? '');
}

function basediff_verb(Throwable $error): string
{
    $misspelt = preg_match('/^(Call to undefined|Class .* not found|Undefined constant)/', $error->getMessage());
    if ($misspelt && str_contains($error->getFile(), "eval()'d code")) {
        return 'setup-error';
    }
    $usual = ['Exception', 'ValueError'];
    if ($error instanceof TypeError && basediff_is_deliberate($error)) {
        $usual[] = 'TypeError';
    }
    $rejects = array_filter(explode(',', (string) getenv('BASEDIFF_REJECTS'))) ?: $usual;
    return array_filter($rejects, fn (string $kind): bool => $error instanceof $kind) ? 'reject' : 'crash';
}

function basediff_answer(callable $call, mixed $argument): string
{
    try {
        $value = $call($argument);
    } catch (Throwable $error) {
        return basediff_verb($error) . ' ' . get_class($error) . ': ' . substr($error->getMessage(), 0, 300);
    }
    if ($value === null || $value === false) {
        return 'reject';
    }
    if (is_array($value) && !array_filter($value, fn (mixed $n): bool => !is_int($n) || $n < 0 || $n > 255)) {
        $value = implode(array_map('chr', $value));
    }
    if (!is_string($value)) {
        return 'crash the result is not bytes: ' . substr((string) json_encode($value), 0, 100);
    }
    return 'ok ' . ($value === '' ? '-' : bin2hex($value));
}

function basediff_serve(): void
{
    $replies = fopen('php://fd/3', 'wb');
    $calls = basediff_load();
    // PHP only warns of a bad index. Other warnings come with a result, which is what gets judged.
    set_error_handler(function (int $level, string $message): bool {
        $badIndex = preg_match('/^(Undefined (array key|offset|variable)|Uninitialized string offset)/', $message);
        return $badIndex && error_reporting() & $level ? throw new Error($message) : true;
    });
    $takesStr = getenv('BASEDIFF_TEXT_AS') === 'str';
    fwrite($replies, 'basediff 1 ' . getenv('BASEDIFF_OFFERS') . ' runtime version=' . PHP_VERSION . "\n");
    while (($line = fgets(STDIN)) !== false) {
        [$id, $op, $payload] = explode(' ', rtrim($line) . '  ');
        $chunks = array_map(fn (string $word): string => (string) hex2bin(trim($word, '-')), explode(',', $payload));
        $answer = 'skip';
        if (count($chunks) === 1 && isset($calls[$op])) {
            if (!$takesStr || $op === 'encode' || preg_match('//u', $chunks[0])) {
                $answer = basediff_answer($calls[$op], $chunks[0]);
            }
        } elseif (isset($calls["{$op}_chunks"])) {
            $answer = basediff_answer($calls["{$op}_chunks"], $chunks);
        }
        fwrite($replies, "$id " . strtr($answer, "\r\n", '  ') . "\n");
    }
}

basediff_serve();
