// Reads one sentence a line and prints one tree a line. Started by tools/corenlp.py.
// With the argument "segment" the lines are raw text; otherwise their words are divided by spaces.
// With the argument "beam" the beam parser is used, which is slower and better than the greedy one.

import edu.stanford.nlp.ie.crf.CRFClassifier;
import edu.stanford.nlp.ling.CoreLabel;
import edu.stanford.nlp.ling.SentenceUtils;
import edu.stanford.nlp.parser.shiftreduce.ShiftReduceParser;
import edu.stanford.nlp.tagger.maxent.MaxentTagger;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

public class Parse {
    private static final String MODELS = "edu/stanford/nlp/models/";

    private static CRFClassifier<CoreLabel> loadSegmenter() throws Exception {
        Properties settings = new Properties();
        settings.setProperty("sighanCorporaDict", MODELS + "segmenter/chinese");
        settings.setProperty("serDictionary", MODELS + "segmenter/chinese/dict-chris6.ser.gz");
        settings.setProperty("sighanPostProcessing", "true");
        return CRFClassifier.getClassifier(MODELS + "segmenter/chinese/ctb.gz", settings);
    }

    public static void main(String[] arguments) throws Exception {
        CRFClassifier<CoreLabel> segmenter = List.of(arguments).contains("segment") ? loadSegmenter() : null;
        MaxentTagger tagger = new MaxentTagger(MODELS + "pos-tagger/chinese-distsim.tagger");
        String model = List.of(arguments).contains("beam") ? "chineseSR.beam.ser.gz" : "chineseSR.ser.gz";
        ShiftReduceParser parser = ShiftReduceParser.loadModel(MODELS + "srparser/" + model);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        for (String line; (line = in.readLine()) != null; ) {
            List<String> words = new ArrayList<>();
            for (String word : segmenter == null ? List.of(line.split(" ")) : segmenter.segmentString(line)) {
                words.add(word.replace("(", "-LRB-").replace(")", "-RRB-"));
            }
            out.println(words.isEmpty() ? "(())" : parser.apply(tagger.tagSentence(SentenceUtils.toUntaggedList(words))));
        }
        out.flush();
    }
}
