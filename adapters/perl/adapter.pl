# The adapter for Perl codecs. It reads the description from the environment.
use strict;
use warnings;

# Declared first, so that the user's code sees none of this file's variables.
sub basediff_compile {
    my ($code) = @_;
    no strict;                                       ## no critic (ProhibitNoStrict)
    no warnings;
    return eval "package main; $code";               ## no critic (ProhibitStringyEval)
}

# What `die` was last called with, unless it only passed an error on. The interpreter does not call it.
my $deliberate = '';

BEGIN {
    *CORE::GLOBAL::die = sub {
        CORE::die $_[0] if @_ == 1 && ref $_[0];
        my $message = join '', @_;
        $message .= sprintf " at %s line %d.\n", (caller)[ 1, 2 ] if $message !~ /\n\z/;
        $deliberate = $message if $message ne $@;
        CORE::die $message;
    };
}

my @rejects   = split /,/, $ENV{BASEDIFF_REJECTS};
my %takes_str = (encode => $ENV{BASEDIFF_DATA_AS} eq 'str', decode => $ENV{BASEDIFF_TEXT_AS} eq 'str');
# An expression may change its own copy, as in `$text =~ tr/-_/+\//`.
my $edits_input = "@ENV{qw(BASEDIFF_ENCODE BASEDIFF_DECODE)}" =~ /\$(data|text)\s*\)?\s*(=~|[.x]?=)|\bcho(m?)p\b|\bsubstr\b|utf8::/;
my %parameter = (encode => 'data', decode => 'text', encode_chunks => 'chunks', decode_chunks => 'chunks');

sub basediff_verb {
    my ($error) = @_;
    return 'setup-error' if $error =~ /^(Undefined subroutine|Can't locate object method).* at --(en|de)code/;
    return (grep { ref $error ? UNIVERSAL::isa($error, $_) : index($error, $_) == 0 } @rejects) ? 'reject' : 'crash' if @rejects;
    my $accident = qr/^(Can't (call|use|locate)|Undefined subroutine|Illegal (division|modulus)|Modification of|Not an? \w+ reference|substr outside|Out of memory)/;
    return $error =~ $accident && $error ne $deliberate ? 'crash' : 'reject';
}

sub basediff_answer {
    my ($call, $argument) = @_;
    my ($value, $given) = (undef, $argument);
    return basediff_verb($@) . ' ' . substr("$@", 0, 300) unless eval { $value = $call->($given); 1 };
    # The call has put a reference to its own variable there.
    return 'memory changes its input' if !ref $argument && !$edits_input && $$given ne $argument;
    return 'reject' unless defined $value;
    utf8::encode($value) if $takes_str{encode} && !ref $value;
    if (ref $value eq 'ARRAY' && !grep { !defined || !/^\d+\z/ || $_ > 255 } @$value) {
        $value = pack 'C*', @$value;
    }
    return 'crash the result is not bytes' if ref $value || !utf8::downgrade($value, 1);
    return 'ok ' . (length $value ? unpack('H*', $value) : '-');
}

# Strict UTF-8: Perl's own also has surrogates, and code points above U+10FFFF.
sub basediff_string {
    my ($text) = @_;
    return utf8::decode($text) && $text !~ /[^\x00-\x{D7FF}\x{E000}-\x{10FFFF}]/ ? $text : undef;
}

my $source = "\n#line 1 --import\n$ENV{BASEDIFF_IMPORT}\n;+{";
for my $name (grep { length $ENV{ 'BASEDIFF_' . uc } } sort keys %parameter) {
    $source .= "$name => sub { my (\$$parameter{$name}) = \@_; \$_[0] = \\\$$parameter{$name};\n#line 1 --$name\n$ENV{ 'BASEDIFF_' . uc $name }\n},";
}
my $calls = basediff_compile("$source}") or die $@;

open my $replies, '>&=', 3 or die "cannot open descriptor 3: $!";    ## no critic (RequireBriefOpen)
binmode $replies;
$replies->autoflush(1);
printf {$replies} "basediff 1 %s runtime version=%vd\n", $ENV{BASEDIFF_OFFERS}, $^V;
while (my $line = readline STDIN) {
    my ($id, $op, $payload) = (split(' ', $line), '', '');
    my @chunks = map { pack 'H*', tr/-//dr } split /,/, $payload;
    my $answer = 'skip';
    if (@chunks == 1 && $calls->{$op}) {
        my $argument = $takes_str{$op} ? basediff_string($chunks[0]) : $chunks[0];
        $answer = basediff_answer($calls->{$op}, $argument) if defined $argument;
    }
    elsif ($calls->{"${op}_chunks"}) {
        $answer = basediff_answer($calls->{"${op}_chunks"}, \@chunks);
    }
    $answer =~ s/\s+/ /g;
    utf8::encode($answer);
    print {$replies} "$id $answer\n";
}
