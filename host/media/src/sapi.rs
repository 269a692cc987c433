//! The voices of Windows, through PowerShell. The scripts are fixed, so no text is ever taken for code. They have no
//! double quote, which PowerShell's command line would lose.

/// The variable in which [`SPEAK`] is given the voice's name.
pub const VOICE: &str = "SAPI_VOICE";

/// PowerShell's arguments for printing what [`voices`] reads.
pub const LIST: [&str; 4] = running(
    "Add-Type -AssemblyName System.Speech; \
     $voices = [System.Speech.Synthesis.SpeechSynthesizer]::new().GetInstalledVoices() | Where-Object Enabled; \
     $lines = $voices | ForEach-Object { $_.VoiceInfo.Culture.Name + ' ' + $_.VoiceInfo.Name }; \
     $bytes = [Text.Encoding]::UTF8.GetBytes($lines -join [char]10); \
     [Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)",
);

/// PowerShell's arguments for speaking its input into `line.wav`.
pub const SPEAK: [&str; 4] = running(
    "$ErrorActionPreference = 'Stop'; \
     Add-Type -AssemblyName System.Speech; \
     $text = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8).ReadToEnd(); \
     $speaker = [System.Speech.Synthesis.SpeechSynthesizer]::new(); \
     $speaker.SelectVoice($env:SAPI_VOICE); \
     $speaker.SetOutputToWaveFile('line.wav'); \
     $speaker.Speak($text); \
     $speaker.Dispose()",
);

const fn running(script: &str) -> [&str; 4] {
    ["-NoProfile", "-NonInteractive", "-Command", script]
}

/// The locale and the name in lines such as `en-US Microsoft Zira Desktop`.
pub fn voices(listing: &str) -> Vec<(String, String)> {
    listing.lines().filter_map(|line| line.split_once(' ')).map(|(locale, name)| (locale.into(), name.into())).collect()
}
